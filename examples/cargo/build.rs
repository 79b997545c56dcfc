fn main() -> Result<(), tepui::Error> {
    let mut options = tepui::Options::default();
    options.target_env = tepui::TargetEnv::Vulkan1_1;
    options.define("EXPOSURE", "1.5");
    tepui::Build::new("shaders")
        .include("include")
        .options(options)
        .compile()
}
