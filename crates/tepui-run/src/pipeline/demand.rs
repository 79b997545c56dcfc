//! Which quads of the window a later probe reads. The others need not be shaded.

use crate::script::{Command, Probe, Script};

pub(super) struct Demand {
    quads_in_row: usize,
    /// For each quad, the line of the last probe that reads it. Empty where all are wanted.
    last_probes: Vec<u32>,
    /// The same for each row of quads.
    rows: Vec<u32>,
}

impl Demand {
    pub fn new(script: &Script, wants_picture: bool) -> Demand {
        let [width, height] = script.window.map(|length| length.div_ceil(2));
        let mut demand = Demand {
            quads_in_row: width,
            last_probes: Vec::new(),
            rows: Vec::new(),
        };
        // What is drawn into a texture, a later shader may read.
        let mut commands = script.commands.iter();
        if wants_picture || commands.any(|(_, it)| matches!(it, Command::Framebuffer { .. })) {
            return demand;
        }
        demand.last_probes = vec![0; width * height];
        demand.rows = vec![0; height];
        for (line, command) in &script.commands {
            if let Command::Probe(Probe::Colour(area, _) | Probe::Depth(area, _)) = command {
                let [columns, rows] = area.pixels(script.window);
                let start = width.min(columns.start / 2);
                let end = width.min(columns.end.div_ceil(2));
                for row in rows.start / 2..height.min(rows.end.div_ceil(2)) {
                    demand.last_probes[row * width..][start..end].fill(*line);
                    demand.rows[row] = *line;
                }
            }
        }
        demand
    }

    /// Whether anything after `line` reads any quad of the row that has this pixel row.
    pub fn wants_row(&self, y: usize, line: u32) -> bool {
        self.rows.get(y / 2).is_none_or(|&last| last > line)
    }

    /// Whether anything after `line` reads the quad that has this pixel.
    #[inline]
    pub fn wants(&self, [x, y]: [usize; 2], line: u32) -> bool {
        let last = self.last_probes.get(y / 2 * self.quads_in_row + x / 2);
        last.is_none_or(|&last| last > line)
    }
}
