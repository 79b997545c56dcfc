//! The opcodes, and what passes need to know of each.

/// How the channels of a result come about, and so what a pass may do to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Each comes from the same place in each source's swizzle. They may move and be dropped.
    Lanewise,
    /// All are the same. They may move and be dropped.
    Replicated,
    /// Each has a meaning of its own. It may be dropped, but not moved.
    Texel,
    /// The write mask must stay as it is.
    Rigid,
    /// The same, and the instruction must run even if nothing reads its result.
    Effect,
    /// There is no result.
    Statement,
}

/// What an opcode takes its sources for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    /// Only these take `-` and `|x|`.
    Floats,
    Words,
    /// Each is `.xy` or `.zw` of a register.
    Doubles,
}

macro_rules! opcodes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $sources:literal $operands:ident, $shape:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($(#[$doc])* $variant,)*
        }

        const ROWS: &[(Opcode, &str, u8, Operands, Shape)] =
            &[$((Opcode::$variant, $name, $sources, Operands::$operands, Shape::$shape)),*];
    };
}

opcodes! {
    Mov = "MOV", 1 Floats, Lanewise;
    /// A `MOV` to or from a register that virglrenderer handles only so. No pass looks into it.
    Transfer = "MOV", 1 Floats, Rigid;
    /// Says that what its destination held is never read again. It is not written out.
    Undefine = "UNDEFINE", 0 Words, Lanewise;
    Add = "ADD", 2 Floats, Lanewise;
    Mul = "MUL", 2 Floats, Lanewise;
    Mad = "MAD", 3 Floats, Lanewise;
    Div = "DIV", 2 Floats, Lanewise;
    Lrp = "LRP", 3 Floats, Lanewise;
    Min = "MIN", 2 Floats, Lanewise;
    Max = "MAX", 2 Floats, Lanewise;
    Ssg = "SSG", 1 Floats, Lanewise;
    Flr = "FLR", 1 Floats, Lanewise;
    Ceil = "CEIL", 1 Floats, Lanewise;
    Trunc = "TRUNC", 1 Floats, Lanewise;
    Round = "ROUND", 1 Floats, Lanewise;
    Frc = "FRC", 1 Floats, Lanewise;
    Seq = "SEQ", 2 Floats, Lanewise;
    Sne = "SNE", 2 Floats, Lanewise;
    Slt = "SLT", 2 Floats, Lanewise;
    Sge = "SGE", 2 Floats, Lanewise;
    Ddx = "DDX", 1 Floats, Lanewise;
    Ddy = "DDY", 1 Floats, Lanewise;
    DdxFine = "DDX_FINE", 1 Floats, Lanewise;
    DdyFine = "DDY_FINE", 1 Floats, Lanewise;
    Dp2 = "DP2", 2 Floats, Replicated;
    Dp3 = "DP3", 2 Floats, Replicated;
    Dp4 = "DP4", 2 Floats, Replicated;
    Rsq = "RSQ", 1 Floats, Replicated;
    Sqrt = "SQRT", 1 Floats, Replicated;
    Ex2 = "EX2", 1 Floats, Replicated;
    Lg2 = "LG2", 1 Floats, Replicated;
    Pow = "POW", 2 Floats, Replicated;
    Sin = "SIN", 1 Floats, Replicated;
    Cos = "COS", 1 Floats, Replicated;

    Fseq = "FSEQ", 2 Floats, Lanewise;
    Fsne = "FSNE", 2 Floats, Lanewise;
    Fslt = "FSLT", 2 Floats, Lanewise;
    Fsge = "FSGE", 2 Floats, Lanewise;
    F2i = "F2I", 1 Floats, Lanewise;
    F2u = "F2U", 1 Floats, Lanewise;
    I2f = "I2F", 1 Words, Lanewise;
    U2f = "U2F", 1 Words, Lanewise;
    /// Only the two values take modifiers.
    Ucmp = "UCMP", 3 Floats, Lanewise;

    Uadd = "UADD", 2 Words, Lanewise;
    Umul = "UMUL", 2 Words, Lanewise;
    Umad = "UMAD", 3 Words, Lanewise;
    ImulHi = "IMUL_HI", 2 Words, Lanewise;
    UmulHi = "UMUL_HI", 2 Words, Lanewise;
    Idiv = "IDIV", 2 Words, Lanewise;
    Udiv = "UDIV", 2 Words, Lanewise;
    Mod = "MOD", 2 Words, Lanewise;
    Umod = "UMOD", 2 Words, Lanewise;
    Imin = "IMIN", 2 Words, Lanewise;
    Umin = "UMIN", 2 Words, Lanewise;
    Imax = "IMAX", 2 Words, Lanewise;
    Umax = "UMAX", 2 Words, Lanewise;
    Iabs = "IABS", 1 Words, Lanewise;
    Issg = "ISSG", 1 Words, Lanewise;
    And = "AND", 2 Words, Lanewise;
    Or = "OR", 2 Words, Lanewise;
    Xor = "XOR", 2 Words, Lanewise;
    Shl = "SHL", 2 Words, Lanewise;
    Ishr = "ISHR", 2 Words, Lanewise;
    Ushr = "USHR", 2 Words, Lanewise;
    Useq = "USEQ", 2 Words, Lanewise;
    Usne = "USNE", 2 Words, Lanewise;
    Islt = "ISLT", 2 Words, Lanewise;
    Uslt = "USLT", 2 Words, Lanewise;
    Isge = "ISGE", 2 Words, Lanewise;
    Usge = "USGE", 2 Words, Lanewise;
    // TGSI has these lanewise, but virglrenderer gets them right only on replicated sources.
    Popc = "POPC", 1 Words, Replicated;
    Brev = "BREV", 1 Words, Replicated;
    Lsb = "LSB", 1 Words, Replicated;
    Imsb = "IMSB", 1 Words, Replicated;
    Umsb = "UMSB", 1 Words, Replicated;
    Ibfe = "IBFE", 3 Words, Replicated;
    Ubfe = "UBFE", 3 Words, Replicated;
    Bfi = "BFI", 4 Words, Replicated;
    Uarl = "UARL", 1 Words, Rigid;

    Dneg = "DNEG", 1 Doubles, Rigid;
    Dabs = "DABS", 1 Doubles, Rigid;
    Dadd = "DADD", 2 Doubles, Rigid;
    Dmul = "DMUL", 2 Doubles, Rigid;
    Dmad = "DMAD", 3 Doubles, Rigid;
    Ddiv = "DDIV", 2 Doubles, Rigid;
    Dmin = "DMIN", 2 Doubles, Rigid;
    Dmax = "DMAX", 2 Doubles, Rigid;
    Dssg = "DSSG", 1 Doubles, Rigid;
    Dflr = "DFLR", 1 Doubles, Rigid;
    Dceil = "DCEIL", 1 Doubles, Rigid;
    Dtrunc = "DTRUNC", 1 Doubles, Rigid;
    Dround = "DROUND", 1 Doubles, Rigid;
    Dfrac = "DFRAC", 1 Doubles, Rigid;
    Drsq = "DRSQ", 1 Doubles, Rigid;
    Dseq = "DSEQ", 2 Doubles, Rigid;
    Dsne = "DSNE", 2 Doubles, Rigid;
    Dslt = "DSLT", 2 Doubles, Rigid;
    Dsge = "DSGE", 2 Doubles, Rigid;
    D2f = "D2F", 1 Doubles, Rigid;
    D2i = "D2I", 1 Doubles, Rigid;
    D2u = "D2U", 1 Doubles, Rigid;
    F2d = "F2D", 1 Floats, Rigid;
    I2d = "I2D", 1 Words, Rigid;
    U2d = "U2D", 1 Words, Rigid;

    Tex = "TEX", 2 Floats, Texel;
    Tex2 = "TEX2", 3 Floats, Texel;
    Txp = "TXP", 2 Floats, Texel;
    Txb = "TXB", 2 Floats, Texel;
    Txb2 = "TXB2", 3 Floats, Texel;
    Txl = "TXL", 2 Floats, Texel;
    Txl2 = "TXL2", 3 Floats, Texel;
    Txd = "TXD", 4 Floats, Texel;
    Txf = "TXF", 2 Words, Texel;
    Tg4 = "TG4", 3 Floats, Texel;
    Txq = "TXQ", 2 Words, Rigid;
    Txqs = "TXQS", 1 Words, Rigid;
    Lodq = "LODQ", 2 Floats, Rigid;
    InterpCentroid = "INTERP_CENTROID", 1 Words, Rigid;
    InterpSample = "INTERP_SAMPLE", 2 Words, Rigid;
    InterpOffset = "INTERP_OFFSET", 2 Words, Rigid;
    VoteAny = "VOTE_ANY", 1 Words, Rigid;
    VoteAll = "VOTE_ALL", 1 Words, Rigid;
    VoteEq = "VOTE_EQ", 1 Words, Rigid;

    Load = "LOAD", 2 Words, Texel;
    Resq = "RESQ", 1 Words, Rigid;
    Store = "STORE", 2 Words, Effect;
    AtomUadd = "ATOMUADD", 3 Words, Effect;
    AtomXchg = "ATOMXCHG", 3 Words, Effect;
    AtomCas = "ATOMCAS", 4 Words, Effect;
    AtomAnd = "ATOMAND", 3 Words, Effect;
    AtomOr = "ATOMOR", 3 Words, Effect;
    AtomXor = "ATOMXOR", 3 Words, Effect;
    AtomUmin = "ATOMUMIN", 3 Words, Effect;
    AtomUmax = "ATOMUMAX", 3 Words, Effect;
    AtomImin = "ATOMIMIN", 3 Words, Effect;
    AtomImax = "ATOMIMAX", 3 Words, Effect;

    Uif = "UIF", 1 Words, Statement;
    Else = "ELSE", 0 Words, Statement;
    Endif = "ENDIF", 0 Words, Statement;
    Bgnloop = "BGNLOOP", 0 Words, Statement;
    Endloop = "ENDLOOP", 0 Words, Statement;
    Brk = "BRK", 0 Words, Statement;
    Kill = "KILL", 0 Words, Statement;
    KillIf = "KILL_IF", 1 Floats, Statement;
    Emit = "EMIT", 1 Words, Statement;
    Endprim = "ENDPRIM", 1 Words, Statement;
    Barrier = "BARRIER", 0 Words, Statement;
    Membar = "MEMBAR", 1 Words, Statement;
    End = "END", 0 Words, Statement;
}

impl Opcode {
    pub const fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Opcode> {
        ROWS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// Without a lookup's offset.
    pub const fn source_count(self) -> usize {
        ROWS[self as usize].2 as usize
    }

    pub const fn operands(self) -> Operands {
        ROWS[self as usize].3
    }

    pub const fn shape(self) -> Shape {
        ROWS[self as usize].4
    }

    /// Whether its first two sources may change places.
    pub const fn is_commutative(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Add | Mul
                | Mad
                | Min
                | Max
                | Seq
                | Sne
                | Fseq
                | Fsne
                | Uadd
                | Umul
                | Umad
                | Imin
                | Umin
                | Imax
                | Umax
                | And
                | Or
                | Xor
                | Useq
                | Usne
        )
    }
}
