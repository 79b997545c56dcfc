//! Prints a function: its signature, regions and instructions.

use rustc_hash::FxHashMap;

use super::declarations::flags;
use super::symbols::Symbols;
use super::{INVALID, Printer, comma_separated, symbol, words};
use crate::text::{mnemonic, scalars};
use crate::{
    Body, CaseLabel, Control, ControlHint, Direction, Function, Inst, MAX_REGION_DEPTH, Op, Region,
    Scalar, Type, Value, ValueKind,
};

pub(super) struct BodyPrinter<'p, 'm> {
    printer: &'p mut Printer<'m>,
    body: &'p Body,
    value_symbols: Symbols,
    label_symbols: Symbols,
    values: FxHashMap<Value, String>,
    labels: FxHashMap<Control, String>,
    depth: usize,
    text: String,
}

impl<'p, 'm> BodyPrinter<'p, 'm> {
    /// A function without a body takes an empty one.
    pub fn new(printer: &'p mut Printer<'m>, body: &'p Body) -> Self {
        BodyPrinter {
            printer,
            body,
            value_symbols: Symbols::new('%'),
            label_symbols: Symbols::new('\''),
            values: FxHashMap::default(),
            labels: FxHashMap::default(),
            depth: 0,
            text: String::new(),
        }
    }

    pub fn function(&mut self, function: &Function, name: &str) -> String {
        self.text = format!("fn {name}({})", self.params(function));
        if function.result != Type::VOID {
            self.text += &format!(" -> {}", self.printer.ty(function.result));
            self.text += &words(function.result_precision.keyword());
        }
        if let Some(subroutine) = &function.subroutine {
            let types = subroutine.types.iter().map(|&ty| self.printer.ty(ty));
            self.text += &format!(" implements({})", comma_separated(types));
            self.text += &words(subroutine.index.map(|index| format!("index={index}")));
        }
        if self.body.region_count() > 0 {
            self.region(Body::ROOT);
        }
        std::mem::take(&mut self.text) + "\n"
    }

    /// One instruction's first line, and in a comment the types of its operands.
    pub fn instruction_of(&mut self, function: &Function, value: Value) -> String {
        // This gives each value the name that it has in the whole.
        self.function(function, "");
        let operands = self.body.operands(self.body.inst(value));
        let types = comma_separated(operands.iter().map(|&operand| match self.ty(operand) {
            Some(ty) => self.printer.ty(ty),
            None => INVALID.into(),
        }));
        format!("{}  ; operands: ({types})", self.first_line(value))
    }

    fn params(&mut self, function: &Function) -> String {
        let root = self.body.regions.first();
        let mut values = root.map(|root| root.params).unwrap_or_default().iter();
        comma_separated(function.params.iter().map(|param| {
            let name = self.printer.module.names.text(param.name);
            let name = self.value_symbols.unique(name);
            self.values.extend(values.next().map(|v| (v, name.clone())));
            let direction = (param.direction != Direction::In).then_some(param.direction.name());
            let qualifiers = words(direction.into_iter().chain(param.precision.keyword()));
            let ty = self.printer.ty(param.ty);
            format!("{name}: {ty}{qualifiers}{}", flags(param.flags))
        }))
    }

    fn region(&mut self, region: Region) {
        self.open_brace();
        // A switch indents twice. Only a body that the verifier refuses is deeper than this.
        if self.depth <= 2 * MAX_REGION_DEPTH + 1 {
            for &value in self.body.insts(region) {
                self.instruction(value);
            }
        }
        self.close_brace();
    }

    fn instruction(&mut self, value: Value) {
        let line = self.first_line(value);
        self.start_line(&line);
        let inst = self.body.inst(value);
        let Some(control) = self.control(inst) else {
            return;
        };
        if let (Op::Switch(_), [selector, arguments @ ..]) = (inst.op, self.body.operands(inst)) {
            return self.cases(control, *selector, arguments);
        }
        for (position, region) in self.body.regions(control).enumerate() {
            if position > 0 {
                let only = self.body.insts(region).first();
                if let Some((Op::Yield, [])) = only.and_then(|&value| self.body.view(value)) {
                    continue;
                }
                self.text += " else";
            }
            self.region(region);
        }
    }

    fn cases(&mut self, control: Control, selector: Value, arguments: &[Value]) {
        let scalar = self.ty(selector).and_then(Type::component);
        let spell = |label: &CaseLabel| match *label {
            CaseLabel::Bits(bits) => scalars::spell_number(scalar.unwrap_or(Scalar::U64), bits),
            CaseLabel::Default => "default".into(),
        };
        let mut arguments = arguments.iter();
        self.open_brace();
        for region in self.body.regions(control) {
            let labels = comma_separated(self.body.labels(region).iter().map(spell));
            let line = format!("case {labels}{}", self.bindings(region, &mut arguments));
            self.start_line(&line);
            self.region(region);
        }
        self.close_brace();
    }

    /// An instruction without its regions.
    fn first_line(&mut self, value: Value) -> String {
        let inst = self.body.inst(value);
        let defined: Vec<Value> = match self.control(inst) {
            Some(control) => self.body.results(control).iter().collect(),
            None if inst.ty == Type::VOID => Vec::new(),
            None => vec![value],
        };
        let mut line = comma_separated(defined.into_iter().map(|value| self.definition(value)));
        if !line.is_empty() {
            line += " = ";
        }
        line + &mnemonic::spell(inst.op) + &self.after_mnemonic(inst)
    }

    fn after_mnemonic(&mut self, inst: &Inst) -> String {
        let operands = self.body.operands(inst);
        if let Some(control) = self.control(inst) {
            return self.control_header(inst.op, control, operands);
        }
        match inst.op {
            Op::Call(id) => {
                let callee = symbol(&self.printer.functions, id.index());
                format!(" {callee}({})", self.operands(operands))
            }
            Op::Break(control) | Op::Continue(control) => {
                format!(" {}{}", self.label(control), self.spaced_operands(operands))
            }
            Op::Texture(texture) => {
                let roles = texture.operands.iter_names();
                let roles = roles.map(|(role, _)| role.to_lowercase() + "=");
                let mut roles = [String::new()].into_iter().chain(roles);
                let named = |&operand| roles.next().unwrap_or_default() + &self.operand(operand);
                format!(" {}", comma_separated(operands.iter().map(named)))
            }
            _ => self.spaced_operands(operands),
        }
    }

    fn control_header(&mut self, op: Op, control: Control, operands: &[Value]) -> String {
        let label = (op != Op::If(control)).then(|| self.label(control));
        let hint = match self.body.hint(control) {
            ControlHint::None => None,
            ControlHint::Expand => Some("expand"),
            ControlHint::Keep => Some("keep"),
        };
        let rest = match (op, self.body.regions(control).next()) {
            (Op::Loop(_), Some(region)) => self.bindings(region, &mut operands.iter()),
            _ => self.spaced_operands(&operands[..operands.len().min(1)]),
        };
        words(label) + &words(hint) + &rest
    }

    /// A region's parameters, each with its argument.
    fn bindings(&mut self, region: Region, arguments: &mut std::slice::Iter<Value>) -> String {
        let bindings = comma_separated(self.body.params(region).iter().map(|param| {
            let definition = self.definition(param);
            let argument = arguments.next().map(|&argument| self.operand(argument));
            format!("{definition} = {}", argument.as_deref().unwrap_or(INVALID))
        }));
        words((!bindings.is_empty()).then(|| format!("({bindings})")))
    }

    fn definition(&mut self, value: Value) -> String {
        let inst = self.body.inst(value);
        let exact = inst.mode.exact.then_some("exact");
        let mode = words(inst.mode.precision.keyword().into_iter().chain(exact));
        format!(
            "{}: {}{mode}",
            self.operand(value),
            self.printer.ty(inst.ty)
        )
    }

    fn operand(&mut self, value: Value) -> String {
        match (value.kind(), self.body.definition(value)) {
            (ValueKind::Const(constant), _) => self.printer.constant(constant),
            (ValueKind::Global(global), _) => symbol(&self.printer.globals, global.index()),
            (_, Some(inst)) => {
                let hint = self.printer.module.names.text(inst.origin.name);
                let name = self.values.entry(value);
                name.or_insert_with(|| self.value_symbols.unique(hint))
                    .clone()
            }
            (_, None) => INVALID.into(),
        }
    }

    fn operands(&mut self, operands: &[Value]) -> String {
        comma_separated(operands.iter().map(|&operand| self.operand(operand)))
    }

    fn spaced_operands(&mut self, operands: &[Value]) -> String {
        words((!operands.is_empty()).then(|| self.operands(operands)))
    }

    fn label(&mut self, control: Control) -> String {
        let label = self.labels.entry(control);
        label
            .or_insert_with(|| self.label_symbols.unique(""))
            .clone()
    }

    fn control(&self, inst: &Inst) -> Option<Control> {
        let exists = |control: &Control| control.index() < self.body.control_count();
        inst.op.control().filter(exists)
    }

    /// The type of a value, if it exists.
    fn ty(&self, value: Value) -> Option<Type> {
        let module = self.printer.module;
        let exists = match value.kind() {
            ValueKind::Local(index) => index < self.body.value_count(),
            ValueKind::Global(global) => global.index() < module.globals.len(),
            ValueKind::Const(constant) => constant.index() < module.constants.count(),
        };
        exists.then(|| module.type_of(self.body, value))
    }

    fn open_brace(&mut self) {
        self.text += " {";
        self.depth += 1;
    }

    fn close_brace(&mut self) {
        self.depth -= 1;
        self.start_line("}");
    }

    fn start_line(&mut self, start: &str) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("  ", self.depth));
        self.text += start;
    }
}
