//! Naming the components of vectors.

/// One component of one operand of a shuffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub source: usize,
    /// 0 where the source is a scalar.
    pub component: usize,
}

/// Where each component of a shuffle comes from: up to four [`Lane`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lanes {
    packed: u16,
    count: u8,
}

impl Lanes {
    /// These components of the first source.
    pub fn swizzle(components: impl IntoIterator<Item = usize>) -> Lanes {
        let lane = |component| Lane {
            source: 0,
            component,
        };
        components.into_iter().map(lane).collect()
    }

    pub fn push(&mut self, lane: Lane) {
        debug_assert!(self.count < 4 && lane.source < 4 && lane.component < 4);
        self.packed |= ((lane.source << 2 | lane.component) as u16) << (4 * self.count);
        self.count += 1;
    }

    pub const fn count(self) -> usize {
        self.count as usize
    }

    /// Equal for equal lanes, for a hash.
    pub const fn bits(self) -> u16 {
        self.packed
    }

    pub const fn get(self, index: usize) -> Lane {
        let bits = (self.packed >> (4 * index)) as usize;
        Lane {
            source: bits >> 2 & 0b11,
            component: bits & 0b11,
        }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Lane> + Clone {
        (0..self.count()).map(move |index| self.get(index))
    }

    /// Whether these are the first components of the first source, in order.
    pub fn is_prefix(self) -> bool {
        self.packed == 0x3210 & self.used_bits()
    }

    /// Whether all lanes are the same.
    pub fn is_splat(self) -> bool {
        self.packed == ((self.packed & 0xF) * 0x1111) & self.used_bits()
    }

    const fn used_bits(self) -> u16 {
        ((1u32 << (4 * self.count)) - 1) as u16
    }
}

impl FromIterator<Lane> for Lanes {
    fn from_iter<I: IntoIterator<Item = Lane>>(lanes: I) -> Lanes {
        let mut all = Lanes::default();
        lanes.into_iter().for_each(|lane| all.push(lane));
        all
    }
}

/// A set of a vector's components: bit 0 is `x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ComponentMask(pub u8);

impl ComponentMask {
    pub const EMPTY: ComponentMask = ComponentMask(0);

    /// The first `width` components.
    pub const fn all(width: usize) -> ComponentMask {
        ComponentMask((1 << width) - 1)
    }

    pub const fn only(component: usize) -> ComponentMask {
        ComponentMask(1 << component)
    }

    pub const fn contains(self, component: usize) -> bool {
        self.0 >> component & 1 != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// How many components of the set come before `component`.
    pub const fn rank(self, component: usize) -> usize {
        (self.0 & ((1 << component) - 1)).count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..4).filter(move |&component| self.contains(component))
    }
}

impl std::ops::BitOr for ComponentMask {
    type Output = ComponentMask;

    fn bitor(self, other: ComponentMask) -> ComponentMask {
        ComponentMask(self.0 | other.0)
    }
}

impl FromIterator<usize> for ComponentMask {
    fn from_iter<I: IntoIterator<Item = usize>>(components: I) -> ComponentMask {
        ComponentMask(components.into_iter().fold(0, |bits, c| bits | 1 << c))
    }
}
