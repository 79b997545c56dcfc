//! The three steps of `merge-temps`, each alone. `src/passes/random_tests.rs` runs them together.

use tepui_tgsi::code::Code;
use tepui_tgsi::merge_temps::{Assignment, Lifetime, Lifetimes, Needs, Renaming, apply, estimate};

/// Instructions, apart by `;`, in which `t` stands for `TEMP`. There are four, and then two arrays.
fn code(instructions: &str) -> Code {
    let declarations = "DCL TEMP[0..3]\nDCL TEMP[4..5], ARRAY(1)\nDCL TEMP[6..8], ARRAY(2)";
    let lines = instructions.replace(';', "\n").replace("t[", "TEMP[");
    tepui_tgsi::parse(&format!("FRAG\n{declarations}\n{lines}"))
        .unwrap()
        .code
}

/// The first and last instruction of the lifetime of a channel.
fn span(needs: &Needs, channel: usize) -> Option<(u32, u32)> {
    needs.channels[channel].map(|lifetime| (lifetime.start / 2, lifetime.end / 2))
}

/// Of `TEMP[0].x`.
fn lifetime(instructions: &str) -> Option<(u32, u32)> {
    let short = instructions
        .replace("write", "MOV t[0], IN[0]")
        .replace("read", "MOV OUT[0], t[0]");
    let long = short
        .replace("other", "MOV OUT[1], IN[0]")
        .replace("if", "UIF IN[1]");
    span(&estimate(&code(&long)).temporaries[0], 0)
}

#[test]
fn straight_code_lives_from_the_write_to_the_last_read() {
    assert_eq!(
        lifetime("other; write; read; other; read; other"),
        Some((1, 4))
    );
}

#[test]
fn a_result_that_nothing_reads_lives_at_its_write() {
    assert_eq!(lifetime("other; write; other"), Some((1, 1)));
}

#[test]
fn what_is_never_written_has_no_lifetime() {
    assert_eq!(lifetime("other; read"), None);
}

#[test]
fn written_before_a_loop_and_read_in_it_lives_to_its_end() {
    assert_eq!(
        lifetime("write; BGNLOOP; read; if; BRK; ENDIF; other; ENDLOOP; other"),
        Some((0, 7))
    );
}

#[test]
fn written_before_two_loops_lives_to_the_end_of_the_outer() {
    let nest = "write; BGNLOOP; BGNLOOP; read; if; BRK; ENDIF; ENDLOOP; if; BRK; ENDIF; ENDLOOP";
    assert_eq!(lifetime(nest), Some((0, 11)));
}

#[test]
fn read_before_it_is_written_in_a_loop_lives_for_the_whole_loop() {
    assert_eq!(
        lifetime("other; BGNLOOP; other; read; write; if; BRK; ENDIF; ENDLOOP"),
        Some((1, 8))
    );
}

#[test]
fn written_only_conditionally_in_a_loop_lives_for_the_whole_loop() {
    let conditional = "other; BGNLOOP; if; write; ENDIF; read; if; BRK; ENDIF; ENDLOOP; other";
    assert_eq!(lifetime(conditional), Some((1, 9)));
}

#[test]
fn written_in_both_arms_does_not() {
    let both = "BGNLOOP; if; write; ELSE; write; ENDIF; read; if; BRK; ENDIF; ENDLOOP";
    assert_eq!(lifetime(both), Some((2, 6)));
}

#[test]
fn written_and_read_in_one_arm_does_not() {
    assert_eq!(
        lifetime("BGNLOOP; if; write; read; ENDIF; if; BRK; ENDIF; ENDLOOP"),
        Some((2, 3))
    );
}

#[test]
fn written_in_one_arm_and_read_in_the_other_lives_for_the_whole_loop() {
    assert_eq!(
        lifetime("BGNLOOP; if; write; ELSE; read; ENDIF; if; BRK; ENDIF; ENDLOOP"),
        Some((0, 9))
    );
}

#[test]
fn written_after_a_break_and_read_after_the_loop_lives_for_the_whole_loop() {
    assert_eq!(
        lifetime("other; BGNLOOP; if; BRK; ENDIF; write; ENDLOOP; read"),
        Some((1, 7))
    );
}

#[test]
fn written_before_every_break_does_not() {
    assert_eq!(
        lifetime("BGNLOOP; other; write; if; BRK; ENDIF; ENDLOOP; read"),
        Some((2, 7))
    );
}

/// A `switch` comes as a loop that never repeats, with a branch for each case.
#[test]
fn written_in_some_cases_of_a_switch_in_a_loop_lives_for_the_whole_loop() {
    let around = |last_case| {
        lifetime(&format!(
            "BGNLOOP; BGNLOOP; if; write; BRK; ENDIF; {last_case}; BRK; ENDLOOP; \
            read; if; BRK; ENDIF; ENDLOOP"
        ))
    };
    assert_eq!(around("other"), Some((0, 13)));
    assert_eq!(around("write"), Some((3, 9)));
}

#[test]
fn a_switch_is_no_loop() {
    assert_eq!(
        lifetime("write; BGNLOOP; read; other; BRK; ENDLOOP"),
        Some((0, 2))
    );
}

#[test]
fn channels_have_lifetimes_of_their_own() {
    let lifetimes = estimate(&code(
        "MOV t[0].xy, IN[0]; MOV OUT[0].w, t[0].zzzx; MOV OUT[1].x, t[0].yzzz",
    ));
    let spans = [0, 1, 2].map(|channel| span(&lifetimes.temporaries[0], channel));
    assert_eq!(spans, [Some((0, 1)), Some((0, 2)), None]);
}

#[test]
fn a_write_to_an_array_ends_no_lifetime() {
    let accesses = "MOV OUT[0], IN[0]; MOV t[4].x, IN[0]; MOV t[ADDR[0].x+4](1).x, IN[0]; \
        MOV OUT[1].x, t[5]";
    assert_eq!(span(&estimate(&code(accesses)).arrays[0], 0), Some((1, 3)));
}

/// A temporary of this width that one instruction writes and another reads.
fn needs(width: usize, written: u32, read: u32) -> Needs {
    let lifetime = Lifetime {
        start: 2 * written + 1,
        end: 2 * read,
    };
    Needs {
        channels: std::array::from_fn(|channel| (channel < width).then_some(lifetime)),
        is_pinned: false,
        is_named: true,
    }
}

fn merged(temporaries: &[Needs]) -> Assignment {
    let lifetimes = Lifetimes {
        temporaries: temporaries.to_vec(),
        arrays: Vec::new(),
    };
    Renaming::merged(&lifetimes).temporaries
}

#[test]
fn a_lifetime_may_begin_where_another_ends() {
    assert_eq!(
        merged(&[2, 0, 3, 1].map(|start| needs(4, start, start + 1))).count,
        1
    );
    assert_eq!(merged(&[needs(4, 0, 2), needs(4, 1, 3)]).count, 2);
}

#[test]
fn what_is_never_written_takes_no_register() {
    let unwritten = Needs {
        is_named: true,
        ..Needs::default()
    };
    assert_eq!(
        merged(&[needs(4, 0, 2), unwritten, Needs::default()]).count,
        1
    );
}

#[test]
fn scalars_and_a_vec2_share_a_register() {
    let assignment = merged(&[needs(1, 0, 9), needs(2, 1, 9), needs(1, 2, 9)]);
    assert_eq!(assignment.count, 1);
    let [first, second, third] = [0, 1, 2].map(|old| assignment.homes[old].1);
    assert_eq!([first[0], second[0], second[1], third[0]], [0, 1, 2, 3]);
}

#[test]
fn pinned_channels_keep_their_places() {
    let assignment = merged(&[
        needs(1, 0, 9),
        Needs {
            is_pinned: true,
            ..needs(2, 1, 9)
        },
    ]);
    assert_eq!(assignment.homes[1], (1, [0, 1, 2, 3]));
}

#[test]
fn applying_moves_masks_swizzles_and_elements() {
    let mut code = code(
        "ADD t[2].xy, IN[0].zwzz, IN[1]; DP2 t[3].x, t[2].xyyy, t[2].yxxx; \
        MOV t[5].x, t[3].xxxx; MOV OUT[0], t[ADDR[0].x+6](2).xxxx",
    );
    let homes = vec![
        (0, [0; 4]),
        (0, [0; 4]),
        (0, [3, 1, 2, 3]),
        (0, [2, 1, 2, 3]),
    ];
    let renaming = Renaming {
        temporaries: Assignment { homes, count: 1 },
        arrays: Assignment {
            homes: vec![(0, [1; 4]), (0, [0; 4])],
            count: 1,
        },
    };
    apply(&mut code, &renaming);
    let expected = "DCL TEMP[0]
DCL TEMP[1..3], ARRAY(1)
  0: ADD TEMP[0].yw, IN[0].zwzz, IN[1].xyzx
  1: DP2 TEMP[0].z, TEMP[0].wyyy, TEMP[0].ywww
  2: MOV TEMP[2].y, TEMP[0].zzzz
  3: MOV OUT[0], TEMP[ADDR[0].x+1](1).xxxx
";
    assert_eq!(code.to_string(), expected);
}

#[test]
fn arrays_merge_in_time_and_by_channel() {
    let count = |accesses| Renaming::merged(&estimate(&code(accesses))).arrays.count;
    assert_eq!(
        count("MOV t[4], IN[0]; MOV OUT[0], t[5]; MOV t[6], IN[0]; MOV OUT[1], t[7]"),
        1
    );
    assert_eq!(
        count("MOV t[4], IN[0]; MOV t[6], IN[0]; ADD OUT[0], t[5], t[7]"),
        2
    );
    assert_eq!(
        count("MOV t[4].x, IN[0]; MOV t[6].x, IN[0]; ADD OUT[0].x, t[5], t[7]"),
        1
    );
}
