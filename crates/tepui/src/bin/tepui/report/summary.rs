//! What changed between two tables, in the words that shader-db's users know.

use std::fmt::{self, Display};

use super::table::{Key, Table, printable};

pub struct Comparison<'a> {
    pub measures: Vec<Measure<'a>>,
    /// The columns that only one file has.
    pub unmatched: Vec<&'a str>,
    pub lost: Vec<&'a Key>,
    pub gained: Vec<&'a Key>,
    /// How many of the helped and of the hurt are listed.
    top: usize,
}

/// One column, over the rows that both files have. Less is better.
pub struct Measure<'a> {
    pub name: &'a str,
    pub total: Change,
    pub rows: Vec<(&'a Key, Change)>,
    /// Both with the greatest relative change first.
    pub helped: Vec<(&'a Key, Change)>,
    pub hurt: Vec<(&'a Key, Change)>,
}

#[derive(Clone, Copy, Default)]
pub struct Change {
    pub before: u128,
    pub after: u128,
}

impl Change {
    fn plus(self, other: Change) -> Change {
        Change {
            before: self.before + other.before,
            after: self.after + other.after,
        }
    }

    /// Infinite for a rise from nothing.
    pub fn percent(self) -> f64 {
        match self.before == self.after {
            true => 0.0,
            false => 100.0 * (self.after as f64 - self.before as f64) / self.before as f64,
        }
    }
}

impl Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} -> {}", self.before, self.after)?;
        match self.before {
            0 => Ok(()),
            _ => write!(formatter, " ({:+.2}%)", self.percent()),
        }
    }
}

impl<'a> Measure<'a> {
    fn new(name: &'a str, before: &'a Table, after: &Table) -> Result<Measure<'a>, String> {
        let mut measure = Measure {
            name,
            total: Change::default(),
            rows: Vec::new(),
            helped: Vec::new(),
            hurt: Vec::new(),
        };
        for (key, old) in &before.rows {
            let Some(new) = after.rows.get(key) else {
                continue;
            };
            let change = Change {
                before: before.count(old, name)?.into(),
                after: after.count(new, name)?.into(),
            };
            measure.total = measure.total.plus(change);
            measure.rows.push((key, change));
            if change.after < change.before {
                measure.helped.push((key, change));
            } else if change.after > change.before {
                measure.hurt.push((key, change));
            }
        }
        for changes in [&mut measure.helped, &mut measure.hurt] {
            changes.sort_by(|one, other| other.1.percent().abs().total_cmp(&one.1.percent().abs()));
        }
        Ok(measure)
    }

    pub fn affected(&self) -> Change {
        let changes = self.helped.iter().chain(&self.hurt);
        changes.fold(Change::default(), |sum, &(_, change)| sum.plus(change))
    }
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Table, after: &'a Table, top: usize) -> Result<Comparison<'a>, String> {
        let is_shared = |name: &&str| {
            [before, after]
                .iter()
                .all(|table| table.measures().any(|own| own == *name))
        };
        let measures = before
            .measures()
            .filter(is_shared)
            .map(|name| Measure::new(name, before, after));
        let measures: Vec<Measure> = measures.collect::<Result<_, _>>()?;
        if measures.is_empty() {
            return Err(format!(
                "`{}` and `{}` have no column of counts in common",
                before.name, after.name
            ));
        }
        let only_in = |one: &'a Table, other: &Table| {
            one.rows
                .keys()
                .filter(|key| !other.rows.contains_key(key))
                .collect()
        };
        Ok(Comparison {
            measures,
            unmatched: before
                .measures()
                .chain(after.measures())
                .filter(|name| !is_shared(name))
                .collect(),
            lost: only_in(before, after),
            gained: only_in(after, before),
            top,
        })
    }

    /// What is LOST, and what is HURT in these columns or, without any, in all.
    pub fn regressions(&self, columns: &[String]) -> Result<Option<String>, String> {
        if let Some(unknown) = columns
            .iter()
            .find(|&name| self.measures.iter().all(|measure| measure.name != name))
        {
            return Err(format!(
                "`--fail-on-hurt` names `{unknown}`, which is not a column of both files"
            ));
        }
        let is_watched = |measure: &&Measure| {
            columns.is_empty() || columns.iter().any(|name| name == measure.name)
        };
        let hurt = self
            .measures
            .iter()
            .filter(is_watched)
            .filter(|measure| !measure.hurt.is_empty());
        let mut found: Vec<String> = hurt
            .map(|measure| format!("{} HURT in {}", measure.hurt.len(), printable(measure.name)))
            .collect();
        found.extend((!self.lost.is_empty()).then(|| format!("{} LOST", self.lost.len())));
        Ok((!found.is_empty()).then(|| found.join(", ")))
    }
}

/// The details come first, so that the summary is what stays on the screen.
impl Display for Comparison<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for measure in &self.measures {
            for (verb, changes) in [("helped", &measure.helped), ("HURT", &measure.hurt)] {
                let lines = changes
                    .iter()
                    .map(|(key, change)| format!("{key}: {change}"));
                list(
                    formatter,
                    &format!("{} {verb}", printable(measure.name)),
                    lines,
                    self.top,
                )?;
            }
        }
        list(formatter, "LOST", self.lost.iter(), usize::MAX)?;
        list(formatter, "GAINED", self.gained.iter(), usize::MAX)?;
        for measure in &self.measures {
            let name = printable(measure.name);
            writeln!(
                formatter,
                "total {name} in shared programs: {}",
                measure.total
            )?;
            writeln!(
                formatter,
                "{name} in affected programs: {}",
                measure.affected()
            )?;
            writeln!(
                formatter,
                "helped: {}\nHURT: {}\n",
                measure.helped.len(),
                measure.hurt.len()
            )?;
        }
        if !self.unmatched.is_empty() {
            writeln!(
                formatter,
                "in one file only, and not compared: {}\n",
                printable(&self.unmatched.join(", "))
            )?;
        }
        writeln!(
            formatter,
            "LOST: {}\nGAINED: {}",
            self.lost.len(),
            self.gained.len()
        )
    }
}

fn list(
    formatter: &mut fmt::Formatter<'_>,
    title: &str,
    lines: impl ExactSizeIterator<Item = impl Display>,
    most: usize,
) -> fmt::Result {
    let count = lines.len();
    if count.min(most) == 0 {
        return Ok(());
    }
    for line in lines.take(most) {
        writeln!(formatter, "{title}: {line}")?;
    }
    if count > most {
        writeln!(formatter, "{title}: and {} more", count - most)?;
    }
    writeln!(formatter)
}
