//! The memory that the system has free.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The least of what the machine, the control groups and the limit on address space leave.
/// `None` where the system does not say.
pub fn available() -> Option<u64> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    let process = system.process(id);
    let machine = Some(system.available_memory()).filter(|_| system.total_memory() > 0);
    // A group's `free_memory` counts cached files as used, but the system drops them on demand.
    let groups = [process.and_then(|process| process.cgroup_limits()), system.cgroup_limits()];
    let groups = groups.map(|group| group.map(|g| g.total_memory.saturating_sub(g.rss)));
    let addresses = most_addresses().zip(process);
    let addresses = addresses.map(|(most, process)| most.saturating_sub(process.virtual_memory()));
    [machine, addresses].into_iter().chain(groups).flatten().min()
}

/// What a job may take unless it is given a limit: half of that.
pub fn usual_limit() -> Option<u64> {
    Some(available()? / 2)
}

/// What `ulimit -v` sets.
#[cfg(unix)]
fn most_addresses() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok().filter(|&most| most != rlimit::INFINITY)
}

#[cfg(not(unix))]
fn most_addresses() -> Option<u64> {
    None
}
