/* Draws once with Vulkan on lavapipe, whose images may all be linear and seen by the host.
 *
 * Standard input holds the 32-bit words that `Job::words` in `application.rs` lists. Standard
 * output gets the picture as RGBA bytes, from the first row in memory. */
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define INFO(kind) .sType = VK_STRUCTURE_TYPE_##kind##_INFO
#define MUST(call) must((call) == VK_SUCCESS, #call)

/* The first instance is not 0, since gl_InstanceID must not count it. */
enum { MOST = 32, FIRST_INSTANCE = 5 };

static VkDevice device;
static VkCommandBuffer commands;

static void must(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static void read_words(void *into, size_t count) {
    must(fread(into, 4, count, stdin) == count, "reading the job");
}

static uint32_t next(void) {
    uint32_t word;
    read_words(&word, 1);
    return word;
}

static VkQueue start(void) {
    VkInstance instance;
    VkApplicationInfo application = {INFO(APPLICATION), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {INFO(INSTANCE_CREATE), .pApplicationInfo = &application};
    MUST(vkCreateInstance(&instance_info, NULL, &instance));
    VkPhysicalDevice all[MOST], chosen = VK_NULL_HANDLE;
    uint32_t count = MOST;
    MUST(vkEnumeratePhysicalDevices(instance, &count, all));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) chosen = all[i];
    }
    must(chosen != VK_NULL_HANDLE, "finding lavapipe");

    VkPhysicalDeviceVulkan11Features parameters = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .shaderDrawParameters = 1};
    VkPhysicalDeviceVulkan13Features rendering = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = &parameters, .dynamicRendering = 1};
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(chosen, &features);
    float priority = 1;
    VkDeviceQueueCreateInfo queue_info = {INFO(DEVICE_QUEUE_CREATE), .queueCount = 1, .pQueuePriorities = &priority};
    VkDeviceCreateInfo device_info = {INFO(DEVICE_CREATE), .pNext = &rendering, .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queue_info, .pEnabledFeatures = &features};
    MUST(vkCreateDevice(chosen, &device_info, NULL, &device));

    VkCommandBufferAllocateInfo buffer_info = {INFO(COMMAND_BUFFER_ALLOCATE), .commandBufferCount = 1};
    MUST(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){INFO(COMMAND_POOL_CREATE)}, NULL, &buffer_info.commandPool));
    MUST(vkAllocateCommandBuffers(device, &buffer_info, &commands));
    MUST(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){INFO(COMMAND_BUFFER_BEGIN)}));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    return queue;
}

static char *mapped_memory(VkDeviceSize size, VkDeviceMemory *memory) {
    void *bytes;
    MUST(vkAllocateMemory(device, &(VkMemoryAllocateInfo){INFO(MEMORY_ALLOCATE), .allocationSize = size}, NULL, memory));
    MUST(vkMapMemory(device, *memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    return bytes;
}

static VkBuffer read_buffer(VkBufferUsageFlags usage) {
    uint32_t words = next();
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkMemoryRequirements needs;
    VkBufferCreateInfo info = {INFO(BUFFER_CREATE), .size = 4 * words, .usage = usage};
    MUST(vkCreateBuffer(device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    read_words(mapped_memory(needs.size, &memory), words);
    MUST(vkBindBufferMemory(device, buffer, memory, 0));
    return buffer;
}

typedef struct {
    VkImageView view;
    char *texels;
    size_t pitch;
} Image;

static Image new_image(VkFormat format, uint32_t width, uint32_t height, VkImageUsageFlags usage) {
    VkImageAspectFlags aspect = format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageCreateInfo info = {INFO(IMAGE_CREATE), .imageType = VK_IMAGE_TYPE_2D, .format = format,
                              .extent = {width, height, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
                              .tiling = VK_IMAGE_TILING_LINEAR, .usage = usage,
                              .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED};
    VkImage image;
    VkDeviceMemory memory;
    VkMemoryRequirements needs;
    VkSubresourceLayout layout;
    MUST(vkCreateImage(device, &info, NULL, &image));
    vkGetImageMemoryRequirements(device, image, &needs);
    vkGetImageSubresourceLayout(device, image, &(VkImageSubresource){aspect, 0, 0}, &layout);
    Image result = {.texels = mapped_memory(needs.size, &memory) + layout.offset, .pitch = layout.rowPitch};
    MUST(vkBindImageMemory(device, image, memory, 0));

    VkImageSubresourceRange range = {aspect, 0, 1, 0, 1};
    VkImageViewCreateInfo view = {INFO(IMAGE_VIEW_CREATE), .image = image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format, .subresourceRange = range};
    MUST(vkCreateImageView(device, &view, NULL, &result.view));
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .oldLayout = info.initialLayout,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image, .subresourceRange = range};
    VkPipelineStageFlags any = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, any, any, 0, 0, NULL, 0, NULL, 1, &barrier);
    return result;
}

static VkDescriptorImageInfo read_texture(void) {
    uint32_t is_depth = next(), width = next(), height = next();
    VkFormat format = is_depth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_R8G8B8A8_UNORM;
    Image image = new_image(format, width, height, VK_IMAGE_USAGE_SAMPLED_BIT);
    for (uint32_t y = 0; y < height; y++) read_words(image.texels + y * image.pitch, width);
    VkSamplerAddressMode edge = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerCreateInfo sampler = {INFO(SAMPLER_CREATE), .addressModeU = edge, .addressModeV = edge,
                                   .compareEnable = is_depth, .compareOp = VK_COMPARE_OP_GREATER};
    VkDescriptorImageInfo texture = {.imageView = image.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    MUST(vkCreateSampler(device, &sampler, NULL, &texture.sampler));
    return texture;
}

static VkPipelineLayout bind_resources(void) {
    static VkDescriptorImageInfo textures[MOST][MOST];
    VkDescriptorBufferInfo buffers[MOST];
    VkDescriptorSetLayoutBinding bindings[MOST];
    VkDescriptorPoolSize sizes[MOST] = {{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
    VkWriteDescriptorSet writes[MOST];
    uint32_t count = next();
    for (uint32_t i = 0; i < count; i++) {
        uint32_t binding = next(), type = next(), elements = next();
        if (type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
            for (uint32_t element = 0; element < elements; element++) textures[i][element] = read_texture();
        } else {
            VkBufferUsageFlags usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
            buffers[i] = (VkDescriptorBufferInfo){read_buffer(usage), 0, VK_WHOLE_SIZE};
        }
        bindings[i] = (VkDescriptorSetLayoutBinding){binding, type, elements, VK_SHADER_STAGE_ALL_GRAPHICS, NULL};
        sizes[i + 1] = (VkDescriptorPoolSize){type, elements};
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstBinding = binding,
                                           .descriptorCount = elements, .descriptorType = type,
                                           .pImageInfo = textures[i], .pBufferInfo = &buffers[i]};
    }
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkDescriptorSetLayoutCreateInfo set_info = {INFO(DESCRIPTOR_SET_LAYOUT_CREATE), .bindingCount = count, .pBindings = bindings};
    VkDescriptorPoolCreateInfo pool = {INFO(DESCRIPTOR_POOL_CREATE), .maxSets = 1, .poolSizeCount = count + 1, .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo allocation = {INFO(DESCRIPTOR_SET_ALLOCATE), .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    VkPipelineLayoutCreateInfo layout_info = {INFO(PIPELINE_LAYOUT_CREATE), .setLayoutCount = 1, .pSetLayouts = &set_layout};
    MUST(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
    MUST(vkCreateDescriptorPool(device, &pool, NULL, &allocation.descriptorPool));
    MUST(vkAllocateDescriptorSets(device, &allocation, &set));
    MUST(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
    for (uint32_t i = 0; i < count; i++) writes[i].dstSet = set;
    vkUpdateDescriptorSets(device, count, writes, 0, NULL);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
    return layout;
}

static VkPipelineVertexInputStateCreateInfo bind_attributes(void) {
    static VkVertexInputBindingDescription bindings[MOST];
    static VkVertexInputAttributeDescription attributes[MOST];
    uint32_t count = next();
    for (uint32_t i = 0; i < count; i++) {
        bindings[i] = (VkVertexInputBindingDescription){i, 16, VK_VERTEX_INPUT_RATE_VERTEX};
        attributes[i] = (VkVertexInputAttributeDescription){next(), i, VK_FORMAT_R32G32B32A32_SFLOAT, 0};
        VkBuffer buffer = read_buffer(VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
        vkCmdBindVertexBuffers(commands, i, 1, &buffer, &(VkDeviceSize){0});
    }
    return (VkPipelineVertexInputStateCreateInfo){INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE), .flags = 0,
                                                  count, bindings, count, attributes};
}

static VkPipelineShaderStageCreateInfo read_stage(VkShaderStageFlagBits kind) {
    uint32_t words = next(), *code = malloc(4 * words);
    read_words(code, words);
    VkShaderModuleCreateInfo module = {INFO(SHADER_MODULE_CREATE), .codeSize = 4 * words, .pCode = code};
    VkPipelineShaderStageCreateInfo stage = {INFO(PIPELINE_SHADER_STAGE_CREATE), .stage = kind, .pName = "main"};
    MUST(vkCreateShaderModule(device, &module, NULL, &stage.module));
    return stage;
}

static void bind_pipeline(VkRect2D area, VkFormat format, VkPrimitiveTopology topology) {
    VkPipelineShaderStageCreateInfo stages[2];
    stages[0] = read_stage(VK_SHADER_STAGE_VERTEX_BIT);
    stages[1] = read_stage(VK_SHADER_STAGE_FRAGMENT_BIT);
    VkPipelineLayout layout = bind_resources();
    VkPipelineVertexInputStateCreateInfo attributes = bind_attributes();
    VkViewport viewport = {0, 0, area.extent.width, area.extent.height, 0, 1};
    VkGraphicsPipelineCreateInfo info = {
        INFO(GRAPHICS_PIPELINE_CREATE),
        .pNext = &(VkPipelineRenderingCreateInfo){INFO(PIPELINE_RENDERING_CREATE), .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = &format},
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &attributes,
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            INFO(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE), .topology = topology},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            INFO(PIPELINE_VIEWPORT_STATE_CREATE), .flags = 0, 1, &viewport, 1, &area},
        /* OpenGL's counter-clockwise, with the first row at the bottom. */
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            INFO(PIPELINE_RASTERIZATION_STATE_CREATE), .frontFace = VK_FRONT_FACE_CLOCKWISE, .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            INFO(PIPELINE_MULTISAMPLE_STATE_CREATE), .rasterizationSamples = 1},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            INFO(PIPELINE_COLOR_BLEND_STATE_CREATE), .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}},
        .layout = layout};
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

int main(void) {
    VkQueue queue = start();
    uint32_t width = next(), height = next(), topology = next(), vertices = next(), instances = next();
    VkRect2D area = {.extent = {width, height}};
    VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    Image target = new_image(format, width, height, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    bind_pipeline(area, format, topology);

    VkRenderingAttachmentInfo colour = {INFO(RENDERING_ATTACHMENT), .imageView = target.view,
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    vkCmdBeginRendering(commands, &(VkRenderingInfo){INFO(RENDERING), .renderArea = area, .layerCount = 1,
                                                     .colorAttachmentCount = 1, .pColorAttachments = &colour});
    vkCmdDraw(commands, vertices, instances, 0, FIRST_INSTANCE);
    vkCmdEndRendering(commands);
    MUST(vkEndCommandBuffer(commands));
    MUST(vkQueueSubmit(queue, 1, &(VkSubmitInfo){INFO(SUBMIT), .commandBufferCount = 1, .pCommandBuffers = &commands}, NULL));
    MUST(vkQueueWaitIdle(queue));
    for (uint32_t y = 0; y < height; y++) fwrite(target.texels + y * target.pitch, 4, width, stdout);
    return 0;
}
