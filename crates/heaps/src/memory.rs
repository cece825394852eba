//! Refusing a job that cannot fit in memory.

use std::fs::read_to_string;
use std::path::Path;

use grundy_core::sequence::Values;
use grundy_core::{Error, Result, each_width};

/// Less than this is granted without asking the system, so that small jobs start cheaply.
const ALWAYS_GRANTED: u64 = 32 << 20;

/// Fails unless `needed` bytes fit, of which the job already has `held`.
pub(crate) fn require(needed: u128, held: u64, what: impl FnOnce() -> String) -> Result<()> {
    if needed <= u128::from(held + ALWAYS_GRANTED) {
        return Ok(());
    }
    let room = available().map(|free| free.saturating_add(held));
    if needed <= room.unwrap_or(isize::MAX as u64).into() {
        return Ok(());
    }
    let free = room.map(|room| format!(", but only {} is free", size(room.into())));
    let (what, needed, free) = (what(), size(needed), free.unwrap_or_default());
    Err(Error::limit(format!("{what} would need {needed} of memory{free}")))
}

/// The bytes that each value takes.
pub(crate) fn width(values: &Values) -> u64 {
    match values {
        Values::U8(_) => 1,
        Values::U16(_) => 2,
        Values::U32(_) => 4,
    }
}

/// Makes room for `heaps` values in all, so that the vector does not double instead.
pub(crate) fn reserve(values: &mut Values, heaps: usize) -> Result<()> {
    let bytes = heaps as u128 * u128::from(width(values));
    let more = heaps.saturating_sub(values.len());
    each_width!(values, values => values.try_reserve_exact(more))
        .map_err(|_| Error::limit(format!("the system refused {} of memory", size(bytes))))
}

fn size(bytes: u128) -> String {
    let units = ["kB", "MB", "GB", "TB", "PB", "EB"];
    let unit = (bytes.max(1000).ilog(1000) as usize - 1).min(units.len() - 1);
    format!("{:.1} {}", bytes as f64 / 1000f64.powi(unit as i32 + 1), units[unit])
}

/// The least of what the machine, the control groups and the address-space limit leave.
/// `None` where the system does not say.
fn available() -> Option<u64> {
    let machine = field("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10);
    let addresses = field("/proc/self/limits", "Max address space")
        .zip(field("/proc/self/status", "VmSize:"))
        .map(|(most, kib)| most.saturating_sub(kib << 10));
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = left_in_groups(Path::new("/sys/fs/cgroup"), &groups);
    [machine, addresses, group].into_iter().flatten().min()
}

/// The least that any of a process's control groups, or a group above one, leaves.
fn left_in_groups(root: &Path, groups: &str) -> Option<u64> {
    let left_in = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, [most, used, cache]) = match controllers {
            "" => (root.to_owned(), ["memory.max", "memory.current", "inactive_file "]),
            "memory" => (
                root.join("memory"),
                ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "],
            ),
            _ => return None,
        };
        let group = root.join(path.trim_start_matches('/'));
        let left = |group: &Path| {
            // The system drops cached files before it refuses memory.
            let cache = field(group.join("memory.stat"), cache).unwrap_or(0);
            let used = field(group.join(used), "")?.saturating_sub(cache);
            Some(field(group.join(most), "")?.saturating_sub(used))
        };
        group.ancestors().take_while(|group| group.starts_with(&root)).filter_map(left).min()
    };
    groups.lines().filter_map(left_in).min()
}

/// The number after `name` at the start of a line.
fn field(file: impl AsRef<Path>, name: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_tightest_control_group_counts() {
        let root = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        write("job/step/memory.max", "max\n");
        write("job/step/memory.current", "100\n");
        assert_eq!(left_in_groups(root.path(), "0::/job/step\n"), None);
        write("job/memory.max", "1000\n");
        write("job/memory.current", "400\n");
        write("job/memory.stat", "anon 250\ninactive_file 150\n");
        assert_eq!(left_in_groups(root.path(), "0::/job/step\n"), Some(750));
        write("memory/memory.limit_in_bytes", "500\n");
        write("memory/memory.usage_in_bytes", "20\n");
        assert_eq!(left_in_groups(root.path(), "5:cpu:/\n4:memory:/hidden\n"), Some(480));
    }
}
