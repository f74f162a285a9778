//! Sizes parallelism, and Go's collector, to the memory that is there.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, RefreshKind, System};

const GIB: u64 = 1 << 30;
/// An engine and a large provider together.
const STACK_BYTES: u64 = 2 * GIB;

#[derive(Clone, Copy)]
pub struct Machine {
    /// How many stacks run at once.
    pub jobs: usize,
    process_bytes: u64,
}

impl Machine {
    /// For a run of `stacks` stacks. `jobs` is the user's own choice.
    pub fn measure(stacks: usize, jobs: Option<usize>) -> Self {
        let system = System::new_with_specifics(
            RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
        );
        let free = system.available_memory().min(
            system
                .cgroup_limits()
                .map_or(u64::MAX, |limits| limits.total_memory),
        );
        // Plans mostly wait for the cloud, so two share a core.
        let by_cores = 2 * std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = jobs
            .unwrap_or(by_cores.min((free / STACK_BYTES) as usize))
            .clamp(1, stacks.max(1));
        Self {
            jobs,
            process_bytes: (free / (2 * jobs as u64)).min(2 * GIB),
        }
    }

    /// Loading a provider's schema is mostly garbage collection. With memory to spare, Go collects only near the limit.
    pub fn go_variables(self) -> Vec<(&'static str, String)> {
        match self.process_bytes >= GIB {
            true => vec![
                ("GOGC", "off".into()),
                ("GOMEMLIMIT", self.process_bytes.to_string()),
            ],
            false => Vec::new(),
        }
    }
}

/// The processes that a process started.
pub(crate) fn children(parent: u32) -> Vec<u32> {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_processes(ProcessRefreshKind::nothing().without_tasks()),
    );
    let own = system
        .processes()
        .values()
        .filter(|it| it.parent().is_some_and(|it| it.as_u32() == parent));
    own.map(|it| it.pid().as_u32()).collect()
}
