//! What reflection says where the source leaves a default.

use tepui_ir::text;
use tepui_source::SourceMap;
use tepui_spirv::{Options, Version, write_and_reflect};

fn workgroup_size(stage: &str) -> Option<[u32; 3]> {
    let module = text::parse(&format!("shader {stage}\nfn @main() {{\nreturn\n}}")).unwrap();
    let options = Options {
        version: Version::V1_4,
        ..Options::default()
    };
    let (_, reflection) = write_and_reflect(module, &options, &SourceMap::default()).unwrap();
    let extents = reflection.entry_points[0].workgroup_size?;
    Some(extents.map(|extent| extent.size))
}

#[test]
fn a_workgroup_without_a_size_is_one_invocation() {
    assert_eq!(workgroup_size("comp"), Some([1; 3]));
    assert_eq!(workgroup_size("task"), Some([1; 3]));
    assert_eq!(workgroup_size("vert"), None);
}
