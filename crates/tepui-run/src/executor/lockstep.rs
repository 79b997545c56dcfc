//! What the executors share that run all lanes of a batch in step. Their lists of lanes are in order.

/// The bit of a lane's number that differs along x, and along y, in its quad.
pub const AXES: [usize; 2] = [1, 2];

/// How many instructions one lane may run before it counts as endless.
pub const INSTRUCTION_LIMIT: u64 = 50_000_000;

/// A wide batch gets fewer instructions, so that it is stopped about as soon as one lane.
pub fn budget(instruction_limit: u64, lanes: usize) -> u64 {
    instruction_limit / (1 + lanes as u64 / 8)
}

/// The two lanes whose difference is a lane's derivative, if both are running.
pub fn neighbours(running: &[usize], lane: usize, axis: usize) -> Option<[usize; 2]> {
    let pair = [lane & !axis, lane | axis];
    let is_running = |lane: &usize| running.binary_search(lane).is_ok();
    pair.iter().all(is_running).then_some(pair)
}
