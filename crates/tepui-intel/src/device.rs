//! All that differs between the devices. The rest of the back end asks here, never for a name.

/// A generation of Intel GPU.
#[derive(Debug, PartialEq, Eq)]
pub struct Device {
    /// As `--device` takes it.
    pub name: &'static str,
    /// Whether vertex shaders run a vertex to a lane, as fragment shaders do.
    pub has_vertex_kernels: bool,
    /// The most threads in a workgroup.
    pub(crate) max_threads: u32,

    /// `mul` reads all 32 bits of its second source, and not just 16.
    pub(crate) multiplies_words: bool,
    /// `math` may have an immediate.
    pub(crate) has_math_immediate: bool,
    /// Logic instructions can invert a source.
    pub(crate) inverts_logic_sources: bool,
    /// `mov` converts half floats, which otherwise have two opcodes of their own.
    pub(crate) has_half_type: bool,
    /// Two float instructions issue together, unless one has an immediate.
    pub(crate) co_issues: bool,
    /// Derivatives can use align1 regions, but for the fine one in y.
    pub(crate) has_align1_derivatives: bool,
    /// An instruction that writes two registers must read two, or packed words, or a scalar.
    /// The bit field instructions run eight lanes at a time.
    pub(crate) has_narrow_pipeline: bool,

    /// A message can come from two ranges of registers.
    pub(crate) has_split_send: bool,
    /// The sampler has messages for level zero, and leaves out channels at the end of a reply.
    /// `ld` takes the level after two coordinates, and a control surface gives two words.
    pub(crate) has_short_sampler_messages: bool,
    /// Image messages need no header, and read signed and float formats, and those of 128 bits.
    pub(crate) has_full_images: bool,
    /// The payload holds each subspan's sample number.
    pub(crate) delivers_sample_numbers: bool,
    /// A thread must copy the place of its shared memory to the state register.
    pub(crate) needs_shared_memory_index: bool,
    /// A fence takes effect only if it is asked for a reply.
    pub(crate) fence_needs_commit: bool,
    /// The bits of the header's word 2 that name a barrier.
    pub(crate) barrier_mask: u32,
    /// The surface through which scattered messages reach scratch.
    pub(crate) scratch_surface: u8,

    pub(crate) errata: Errata,
    pub(crate) fields: Fields,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Errata {
    /// An `else` must join at a `nop` before its `endif`.
    pub else_joins_early: bool,
    /// No instruction that writes two registers may follow `math.pow` or `math.fdiv`.
    pub pause_after_pow: bool,
    /// A flag that is written must be read before the thread ends.
    pub flags_must_be_read: bool,
    /// No reply may land in the last register.
    pub last_register_takes_no_reply: bool,
    /// A `cmp` to `null` must switch threads.
    pub null_compare_switches: bool,
}

/// The lowest bit of each field of an instruction that is not in the same place on all devices.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Fields {
    pub no_mask: u32,
    /// The flag's subregister. Its register is the next bit.
    pub flag: u32,
    pub three_source_flag: u32,
    /// The file of the destination and of each source. The type follows it.
    pub files: [u32; 3],
    /// Absolute value and negation, for each of three sources in turn.
    pub three_source_modifiers: u32,
    pub three_source_type: u32,
    pub three_source_result_type: u32,
    /// The two targets of a jump, and how many bits each has.
    pub jip: u32,
    pub uip: u32,
    pub jump_bits: u32,
    /// The bytes in a unit of a jump.
    pub jump_unit: i64,
}

impl Device {
    /// Skylake.
    pub const GEN9: Device = Device {
        name: "gen9",
        has_vertex_kernels: true,
        max_threads: 56,
        multiplies_words: true,
        has_math_immediate: true,
        inverts_logic_sources: true,
        has_half_type: true,
        co_issues: false,
        has_align1_derivatives: true,
        has_narrow_pipeline: false,
        has_split_send: true,
        has_short_sampler_messages: true,
        has_full_images: true,
        delivers_sample_numbers: true,
        needs_shared_memory_index: false,
        fence_needs_commit: true,
        barrier_mask: 0x8F00_0000,
        scratch_surface: 253,
        errata: Errata {
            else_joins_early: true,
            pause_after_pow: true,
            flags_must_be_read: true,
            last_register_takes_no_reply: true,
            null_compare_switches: false,
        },
        fields: Fields {
            no_mask: 34,
            flag: 32,
            three_source_flag: 32,
            files: [35, 41, 89],
            three_source_modifiers: 37,
            three_source_type: 43,
            three_source_result_type: 46,
            jip: 96,
            uip: 64,
            jump_bits: 32,
            jump_unit: 1,
        },
    };

    /// Haswell.
    pub const GEN7_5: Device = Device {
        name: "gen7.5",
        has_vertex_kernels: false,
        max_threads: 64,
        multiplies_words: false,
        has_math_immediate: false,
        inverts_logic_sources: false,
        has_half_type: false,
        co_issues: true,
        has_align1_derivatives: false,
        has_narrow_pipeline: true,
        has_split_send: false,
        has_short_sampler_messages: false,
        has_full_images: false,
        delivers_sample_numbers: false,
        needs_shared_memory_index: true,
        fence_needs_commit: false,
        barrier_mask: 0x0F00_0000,
        scratch_surface: 255,
        errata: Errata {
            else_joins_early: false,
            pause_after_pow: false,
            flags_must_be_read: false,
            last_register_takes_no_reply: false,
            null_compare_switches: true,
        },
        fields: Fields {
            no_mask: 9,
            flag: 89,
            three_source_flag: 33,
            files: [32, 37, 42],
            three_source_modifiers: 36,
            three_source_type: 42,
            three_source_result_type: 44,
            jip: 96,
            uip: 112,
            jump_bits: 16,
            jump_unit: 8,
        },
    };
}
