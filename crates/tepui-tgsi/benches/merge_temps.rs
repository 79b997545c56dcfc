//! The time of `merge-temps`, on code whose values live through loops and branches.

use criterion::{BatchSize, BenchmarkId, Criterion, criterion_group, criterion_main};
use tepui_ir::ComponentMask;
use tepui_tgsi::code::{Code, File, Instruction, Opcode, Register, Source};
use tepui_tgsi::merge_temps;

/// Each temporary is the sum of the last one and of one that is up to a tenth of them older.
fn code(temporaries: u32) -> Code {
    let mut code = Code {
        temporaries,
        ..Code::default()
    };
    let first_channel =
        |number| Source::from(Register::new(File::Temporary, number)).swizzled([0; 4]);
    let test = [Register::new(File::Input, 0).into()];
    for number in 0..temporaries {
        let older =
            number.saturating_sub(1 + number.wrapping_mul(2_654_435_761) % (temporaries / 10));
        let sources = [older, number.saturating_sub(1)].map(first_channel);
        let to = Register::new(File::Temporary, number)
            .masked(ComponentMask::all(1 + number as usize % 4));
        code.instructions
            .push(Instruction::new(Opcode::Add, Some(to), &sources));
        let control: &[Opcode] = match number % 50 {
            10 => &[Opcode::Bgnloop],
            20 => &[Opcode::Uif],
            25 => &[Opcode::Else],
            30 => &[Opcode::Endif],
            40 => &[Opcode::Uif, Opcode::Brk, Opcode::Endif, Opcode::Endloop],
            _ => &[],
        };
        let statement =
            |&opcode: &Opcode| Instruction::new(opcode, None, &test[..opcode.source_count()]);
        code.instructions.extend(control.iter().map(statement));
    }
    code
}

fn merging(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("merge-temps");
    group.sample_size(10);
    for temporaries in [1_000, 10_000, 100_000] {
        let code = code(temporaries);
        group.bench_function(BenchmarkId::from_parameter(temporaries), |bencher| {
            bencher.iter_batched_ref(|| code.clone(), merge_temps::run, BatchSize::LargeInput);
        });
    }
}

criterion_group!(benches, merging);
criterion_main!(benches);
