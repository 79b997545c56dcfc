//! Puts off SIGINT and SIGTERM while files are being written.
//!
//! A new output is created under its own name and then filled, because a rename would add more than
//! half to the time of writing it. An interrupt between the two would leave an empty file that Make
//! trusts. At any other time the signal ends the process at once, as it does by default.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// A process must have only one, which all of its threads share.
#[derive(Default)]
pub struct Interrupts {
    writers: Mutex<Writers>,
    /// Whether nothing is being written. The signal handler reads this, as it can take no lock.
    is_idle: Arc<AtomicBool>,
    /// The number of the signal that has come, or 0.
    signal: Arc<AtomicUsize>,
}

#[derive(Default)]
struct Writers {
    count: usize,
    has_handlers: bool,
}

impl Interrupts {
    /// Runs `write` whole or not at all. It must not wait for another process.
    pub fn put_off<T>(&self, write: impl FnOnce() -> T) -> io::Result<T> {
        self.start()?;
        // The handler sets `signal` and then reads `is_idle`, and here the order is the reverse. So
        // if it has found nothing under way and is ending the process, nothing starts.
        let result = (self.signal.load(SeqCst) == 0).then(write);
        self.finish()?;
        match result {
            Some(result) => Ok(result),
            // The last writer ends the process.
            None => loop {
                std::thread::park();
            },
        }
    }

    fn start(&self) -> io::Result<()> {
        let mut writers = self.writers();
        if !writers.has_handlers {
            self.install_handlers()?;
            writers.has_handlers = true;
        }
        writers.count += 1;
        self.is_idle.store(false, SeqCst);
        Ok(())
    }

    fn finish(&self) -> io::Result<()> {
        let mut writers = self.writers();
        writers.count -= 1;
        if writers.count > 0 {
            return Ok(());
        }
        self.is_idle.store(true, SeqCst);
        match self.signal.load(SeqCst) {
            0 => Ok(()),
            signal => low_level::emulate_default_handler(signal as i32),
        }
    }

    fn install_handlers(&self) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&self.signal), signal as usize)?;
            flag::register_conditional_default(signal, Arc::clone(&self.is_idle))?;
        }
        // With any handler, passing `ulimit -f` fails the write and does not end the process.
        #[cfg(unix)]
        flag::register(
            signal_hook::consts::SIGXFSZ,
            Arc::new(AtomicBool::new(false)),
        )?;
        Ok(())
    }

    fn writers(&self) -> MutexGuard<'_, Writers> {
        self.writers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;
    use std::sync::Barrier;
    use std::thread;

    use super::*;

    /// Runs `scene` in a process of its own, which `signal` must end. Gives its standard error.
    fn until_ended_by(signal: i32, scene: impl FnOnce(&Interrupts)) -> String {
        const IS_CHILD: &str = "TEPUI_INTERRUPTED_CHILD";
        if std::env::var_os(IS_CHILD).is_some() {
            scene(&Interrupts::default());
            panic!("the signal was lost");
        }
        let child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "--nocapture", thread::current().name().unwrap()])
            .env(IS_CHILD, "1")
            .output()
            .unwrap();
        assert_eq!(child.status.signal(), Some(signal));
        String::from_utf8(child.stderr).unwrap()
    }

    #[test]
    fn a_signal_during_a_write_ends_the_process_after_it() {
        let said = until_ended_by(SIGINT, |interrupts| {
            let write = || {
                low_level::raise(SIGINT).unwrap();
                eprint!("written");
            };
            interrupts.put_off(write).unwrap();
        });
        assert_eq!(said, "written");
    }

    #[test]
    fn a_signal_waits_for_the_writes_of_all_threads() {
        let said = until_ended_by(SIGTERM, |interrupts| {
            let meeting = Barrier::new(2);
            let slow = || {
                meeting.wait();
                meeting.wait();
                eprint!("slow");
            };
            let quick = || {
                low_level::raise(SIGTERM).unwrap();
                eprint!("quick ");
            };
            thread::scope(|scope| {
                scope.spawn(|| interrupts.put_off(slow));
                meeting.wait();
                interrupts.put_off(quick).unwrap();
                meeting.wait();
                interrupts.put_off(|| eprint!(" late")).unwrap();
            });
        });
        assert_eq!(said, "quick slow");
    }
}
