//! What this computer offers.

use std::fs;
use std::path::Path;

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::{Error, MAX_THREADS};

/// A description of this computer's processor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Machine {
    /// The CPU's model name, where the system gives one.
    pub cpu: Option<String>,
    /// The machine's physical cores.
    pub physical_cores: usize,
    /// The logical cores that this process may use.
    pub logical_cores: usize,
}

impl Machine {
    /// Asks the operating system.
    pub fn detect() -> Self {
        let cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(cpus);
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim());
        Self {
            cpu: brand.filter(|name| !name.is_empty()).map(str::to_owned),
            physical_cores: num_cpus::get_physical(),
            logical_cores: usable_cores(),
        }
    }

    /// The threads that a run uses unless it is told otherwise: `RAYON_NUM_THREADS`, or one for
    /// each logical core that this process may use, as far as their stacks fit under `ulimit -v`.
    ///
    /// # Errors
    ///
    /// Fails if `RAYON_NUM_THREADS` is above [`MAX_THREADS`]. As in rayon, 0 and values that are no
    /// number count as unset.
    pub fn default_threads() -> Result<usize, Error> {
        let setting = std::env::var("RAYON_NUM_THREADS").ok();
        match setting.and_then(|text| text.trim().parse().ok()) {
            None | Some(0) => Ok(usable_cores().min(threads_that_fit(0.2)).min(MAX_THREADS)),
            Some(threads @ 1..=MAX_THREADS) => Ok(threads),
            Some(threads) => Err(Error::InvalidRequest(format!(
                "RAYON_NUM_THREADS is {threads}: choose from 1 to {MAX_THREADS}"
            ))),
        }
    }

    /// The bytes beyond which an allocation fails, however much is free. It is `u64::MAX` unless
    /// `ulimit -v` or `ulimit -d` is set.
    ///
    /// glibc reserves 64 MiB for each thread that allocates. A program that may run under such a limit
    /// should lower `M_ARENA_MAX`, as the command does, or have `MALLOC_ARENA_MAX` set.
    pub fn reservable_memory() -> u64 {
        address_room().unwrap_or(u64::MAX)
    }

    /// Whether this process ignores the signal, as a shell's background job does SIGINT.
    pub fn ignores_signal(signal: i32) -> bool {
        #[cfg(unix)]
        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
        #[cfg(not(unix))]
        {
            _ = signal;
            false
        }
    }
}

/// The logical cores within the process's affinity and the CPU quotas of its control groups.
pub(crate) fn usable_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The thread count for a run: the one asked for if it is in range, or the default.
pub fn thread_count(requested: Option<usize>) -> Result<usize, Error> {
    match requested {
        None => Machine::default_threads(),
        Some(threads @ 1..=MAX_THREADS) => Ok(threads),
        Some(threads) => Err(Error::ThreadsOutOfRange(threads)),
    }
}

/// Starts a rayon pool of its own, so that a run leaves the caller's global pool alone.
pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    // A thread that gets its stack, but not the little that it needs besides, aborts the process.
    if threads > threads_that_fit(0.75) {
        return Err(Error::ThreadStart("their stacks do not fit the limit on memory".into()));
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|error| Error::ThreadStart(error.to_string()))
}

/// The bytes that are free on the machine, and within the limits of the process, its control groups
/// and its Slurm job.
pub(crate) fn available_memory() -> u64 {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let on_machine = System::new_with_specifics(memory).available_memory();
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let of_job = slurm_allocation(|name| std::env::var(name).ok());
    room_in_groups(&memberships, Path::new("/sys/fs/cgroup"))
        .chain(of_job)
        .fold(on_machine.min(Machine::reservable_memory()), u64::min)
}

/// The job's memory on this node. Without control groups, Slurm watches a job and kills it.
fn slurm_allocation(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    // 0 stands for all of the node's memory.
    let number = |name| variable(name)?.trim().parse::<u64>().ok().filter(|&number| number > 0);
    let times = |each, count: Option<u64>| Some(number(each)?.saturating_mul(count.unwrap_or(1)));
    let cpus = number("SLURM_CPUS_PER_TASK").or_else(|| number("SLURM_CPUS_ON_NODE"));
    let mebibytes = [
        number("SLURM_MEM_PER_NODE"),
        times("SLURM_MEM_PER_CPU", cpus),
        times("SLURM_MEM_PER_GPU", number("SLURM_GPUS_ON_NODE")),
    ];
    Some(mebibytes.into_iter().flatten().min()?.saturating_mul(1 << 20))
}

/// The room in each group that has a limit. sysinfo reads only the root group, but Slurm and systemd
/// put a job's limit on the job's own group or on one above it.
fn room_in_groups(memberships: &str, mount: &Path) -> impl Iterator<Item = u64> {
    let of_line = move |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        // Above `memory.high` a process is not killed, but slowed to a crawl.
        let (limits, in_use): (&[_], _) = match controllers {
            "" => (&["memory.max", "memory.high"], "anon "),
            "memory" => (&["memory.limit_in_bytes"], "total_rss "),
            _ => return None,
        };
        let room = |group: &Path| {
            let read =
                |file| fs::read_to_string(mount.join(controllers).join(group).join(file)).ok();
            let limit: u64 =
                limits.iter().filter_map(|&limit| read(limit)?.trim().parse().ok()).min()?;
            let in_use = read("memory.stat")
                .unwrap_or_default()
                .lines()
                .find_map(|line| line.strip_prefix(in_use)?.parse().ok());
            Some(limit.saturating_sub(in_use.unwrap_or(0)))
        };
        Path::new(group).ancestors().filter_map(room).min()
    };
    memberships.lines().filter_map(of_line)
}

/// A thread's stack and guard page.
const PER_THREAD: usize = 2_200_000;

/// The bytes that can still be reserved under `ulimit -v` and `ulimit -d`. Only Linux enforces those.
#[cfg(target_os = "linux")]
fn address_room() -> Option<u64> {
    let room = |(resource, in_use)| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the call only fills in `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        (limit.rlim_cur != libc::RLIM_INFINITY).then(|| {
            let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
            let kibibytes = status.lines().find_map(|line| {
                line.strip_prefix(in_use)?.trim_end_matches("kB").trim().parse::<u64>().ok()
            });
            (limit.rlim_cur as usize as u64).saturating_sub(1024 * kibibytes.unwrap_or(0))
        })
    };
    [(libc::RLIMIT_AS, "VmSize:"), (libc::RLIMIT_DATA, "VmData:")]
        .into_iter()
        .filter_map(room)
        .min()
}

#[cfg(not(target_os = "linux"))]
fn address_room() -> Option<u64> {
    None
}

/// The threads whose stacks fit into this share of the addresses that are left.
fn threads_that_fit(share: f64) -> usize {
    ((Machine::reservable_memory() as f64 * share) as usize / PER_THREAD).max(1)
}

#[test]
fn the_tightest_group_above_the_process_limits_it() {
    let mount = tempfile::tempdir().unwrap();
    for (group, file, limit, stat) in [
        ("job", "memory.max", "900", "file 700\nanon 100\nanon_thp 50"),
        ("job/step", "memory.max", "max", "anon 10"),
        ("job/step/task", "memory.max", "1000", "anon 10"),
        ("slice", "memory.max", "max", "anon 10"),
        ("slice", "memory.high", "300", "anon 10"),
        ("memory", "memory.limit_in_bytes", "500", "rss 1\ntotal_rss 20"),
    ] {
        let folder = mount.path().join(group);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(file), format!("{limit}\n")).unwrap();
        fs::write(folder.join("memory.stat"), stat).unwrap();
    }
    let room = |memberships| room_in_groups(memberships, mount.path()).min();
    assert_eq!(room("0::/job/step/task\n"), Some(800));
    assert_eq!(room("0::/slice/scope\n"), Some(290));
    // A container sees its own group as the root, whatever the path says.
    assert_eq!(room("5:cpu:/job\n4:memory:/docker/1\n0::/\n"), Some(480));
    assert_eq!(room("0::/\n"), None);
    assert_eq!(room(""), None);
}

#[test]
fn a_slurm_job_has_the_memory_that_it_asked_for() {
    let mebibytes = |job: &[(&str, &str)]| {
        let variable = |name: &str| Some(job.iter().find(|it| name.ends_with(it.0))?.1.into());
        slurm_allocation(variable).map(|bytes| bytes >> 20)
    };
    assert_eq!(mebibytes(&[("MEM_PER_NODE", "500"), ("CPUS_ON_NODE", "4")]), Some(500));
    assert_eq!(mebibytes(&[("MEM_PER_CPU", "100"), ("CPUS_ON_NODE", "4")]), Some(400));
    let one_of_two = [("MEM_PER_CPU", "100"), ("CPUS_ON_NODE", "4"), ("CPUS_PER_TASK", "2")];
    assert_eq!(mebibytes(&one_of_two), Some(200));
    assert_eq!([mebibytes(&[("MEM_PER_NODE", "0")]), mebibytes(&[])], [None, None]);
}
