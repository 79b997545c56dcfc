//! Texels as they lie in memory, which a view of another format shows.

use tepui_run::resources::Format;

#[test]
fn texels_pack_with_the_first_channel_lowest() {
    let floats = |channels: [f32; 4]| channels.map(f32::to_bits);
    let cases = [
        ("GL_RGBA8", floats([1.0, 0.0, 0.2, 1.0]), 0xFF33_00FF),
        ("GL_RG8_SNORM", floats([-1.0, 1.0, 0.0, 1.0]), 0x7F81),
        ("GL_RG16F", floats([1.5, -2.0, 0.0, 1.0]), 0xC000_3E00),
        ("GL_RGB10_A2", floats([1.0, 0.0, 1.0, 0.0]), 0x3FF0_03FF),
        (
            "GL_R11F_G11F_B10F",
            floats([1.0, 2.0, 0.5, 1.0]),
            0x7020_03C0,
        ),
        ("GL_RG16I", [-2i32 as u32, 3, 0, 1], 0x0003_FFFE),
        ("GL_RGBA32UI", [1, 2, 3, 4], 4 << 96 | 3 << 64 | 2 << 32 | 1),
    ];
    for (name, texel, packed) in cases {
        let format = Format::from_name(name).unwrap();
        assert_eq!(format.pack(texel), packed, "{name}");
        assert_eq!(format.unpack(packed), texel, "{name}");
    }
}
