//! Writes expressions, statements and functions as GLSL.

use crate::program::{
    ATOMICS, Action, Direction, Expression, Form, Function, LoopForm, Scalar, Statement, Type,
    Variable,
};

pub fn literal(ty: &Type, mut value: &[f64]) -> String {
    match ty.as_vector() {
        Some((Scalar::Bool, 1)) => (value[0] != 0.0).to_string(),
        Some((Scalar::Uint, 1)) => format!("{}u", value[0]),
        Some((Scalar::Int, 1)) if value[0] >= 0.0 => value[0].to_string(),
        Some((Scalar::Int, 1)) => format!("({})", value[0]),
        Some((Scalar::Float, 1)) => format!("({:?})", value[0]),
        _ => {
            let next = |part: Type| literal(&part, value.split_off(..part.size()).unwrap());
            format!(
                "{ty}({})",
                ty.parts().map(next).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

fn expression(whole: &Expression) -> String {
    let operands: Vec<String> = whole.operands.iter().map(expression).collect();
    match &whole.kind {
        Form::Literal(value) => literal(&whole.ty, value),
        Form::Variable(variable) => variable.name.to_string(),
        Form::Member(index) => format!("{}.m{index}", operands[0]),
        Form::Index => format!("{}[{}]", operands[0], operands[1]),
        Form::Swizzle(lanes) => {
            let letters: String = lanes.iter().map(|&lane| &"xyzw"[lane..=lane]).collect();
            format!("{}.{letters}", operands[0])
        }
        Form::Construct => format!("{}({})", whole.ty, operands.join(", ")),
        Form::Operation(operation) => {
            let mut pieces = operation.pattern.split('$');
            let mut text = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let as_wide = |scalar| Type::vector(scalar, whole.ty.size()).to_string();
                text += &match &piece[..1] {
                    "i" => as_wide(Scalar::Int),
                    "u" => as_wide(Scalar::Uint),
                    "f" => as_wide(Scalar::Float),
                    digit => operands[digit.parse::<usize>().unwrap()].clone(),
                };
                text += &piece[1..];
            }
            text
        }
        Form::Conditional => format!("({} ? {} : {})", operands[0], operands[1], operands[2]),
        Form::And => format!("({})", operands.join(" && ")),
        Form::Or => format!("({})", operands.join(" || ")),
        Form::Call(function) => format!("f{function}({})", operands.join(", ")),
    }
}

pub fn function(index: usize, function: &Function) -> String {
    let param = |(direction, variable): &(Direction, Variable)| {
        let direction = ["", "out ", "inout "][*direction as usize];
        format!("{direction}{} {}", variable.ty, variable.name)
    };
    let params: Vec<String> = function.params.iter().map(param).collect();
    let body = braced(&block(&function.body, ""));
    format!(
        "{} f{index}({}) {body}\n",
        function.result,
        params.join(", ")
    )
}

pub fn braced(lines: &str) -> String {
    let indented: String = lines.lines().flat_map(|line| ["  ", line, "\n"]).collect();
    format!("{{\n{indented}}}")
}

/// `epilogue` comes before each `return`.
pub fn block(statements: &[Statement], epilogue: &str) -> String {
    let line = |one| statement(one, epilogue) + "\n";
    statements.iter().map(line).collect()
}

fn statement(whole: &Statement, epilogue: &str) -> String {
    let operands: Vec<String> = whole.operands.iter().map(expression).collect();
    let blocks: Vec<String> = whole
        .blocks
        .iter()
        .map(|one| block(one, epilogue))
        .collect();
    let first = operands.first().map_or("", String::as_str);
    match &whole.kind {
        Action::Declare(qualifier, Variable { name, ty, .. }) => match first {
            "" => format!("{qualifier}{ty} {name};"),
            value => format!("{qualifier}{ty} {name} = {value};"),
        },
        Action::Assign(operator) => {
            let symbol = operator.and_then(|one| one.infix()).unwrap_or_default();
            format!("{first} {symbol}= {};", operands[1])
        }
        Action::If if blocks[1].is_empty() => format!("if ({first}) {}", braced(&blocks[0])),
        Action::If => format!(
            "if ({first}) {} else {}",
            braced(&blocks[0]),
            braced(&blocks[1])
        ),
        Action::Switch(labels) => {
            let case = |(label, body): (&Option<u32>, &String)| match label {
                Some(label) => format!("case {label}: {}\n", braced(body)),
                None => format!("default: {}\n", braced(body)),
            };
            let cases: String = labels.iter().zip(&blocks).map(case).collect();
            format!("switch ({first}) {}", braced(&cases))
        }
        Action::Loop(form, counter, step) => repeat(*form, &counter.name, *step, first, &blocks[0]),
        Action::Break => "break;".into(),
        Action::Continue => "continue;".into(),
        Action::Discard => "discard;".into(),
        Action::Return => format!("{epilogue}return {first};"),
        &Action::Atomic(kind) => format!("{}(totals[{kind}], {first});", ATOMICS[kind]),
        Action::Exchange(Variable { name, ty, .. }) => format!(
            "shared_{name}[gl_LocalInvocationIndex] = {first};\nmemoryBarrierShared();\nbarrier();\n\
             {ty} {name} = shared_{name}[(gl_LocalInvocationIndex + 1u) % GROUP];"
        ),
    }
}

fn repeat(form: LoopForm, i: &str, step: usize, limit: &str, body: &str) -> String {
    let next = format!("({i} += {step})");
    match form {
        LoopForm::For if step == 1 => {
            format!("for (int {i} = 0; {i} < {limit}; {i}++) {}", braced(body))
        }
        LoopForm::For => format!("for (int {i} = 0; {limit} > {i}; {next}) {}", braced(body)),
        LoopForm::While => format!(
            "int {i} = -{step};\nwhile ({next} < {limit}) {}",
            braced(body)
        ),
        LoopForm::DoWhile => format!(
            "int {i} = 0;\ndo {} while ({next} < {limit});",
            braced(body)
        ),
        LoopForm::Down => format!(
            "for (int {i} = {limit} - 1; {i} >= 0; {i} -= {step}) {}",
            braced(body)
        ),
        LoopForm::Decrementing => format!("int {i} = {limit};\nwhile ({i}-- > 0) {}", braced(body)),
        LoopForm::Unequal => format!("for (int {i} = 0; {i} != {limit}; ++{i}) {}", braced(body)),
        LoopForm::DoWhileEqual => format!(
            "int {i} = 0;\ndo {} while ({next} == {limit});",
            braced(body)
        ),
        LoopForm::Endless => {
            let body = format!("if ({i} >= {limit}) break;\n{body}");
            format!("for (int {i} = 0; ; {next}) {}", braced(&body))
        }
    }
}
