//! Who uses the CPU: this process, and the others.

use std::thread;

use sysinfo::System;

/// How many cores' worth of work other programs are doing.
pub(super) fn busy_cores() -> Option<f64> {
    let mut system = System::new();
    system.refresh_cpu_usage();
    thread::sleep(sysinfo::MINIMUM_CPU_UPDATE_INTERVAL);
    system.refresh_cpu_usage();
    let percent: f32 = system.cpus().iter().map(sysinfo::Cpu::cpu_usage).sum();
    (!system.cpus().is_empty()).then(|| f64::from(percent.round()) / 100.0)
}

/// The CPU time that this process has had.
pub(super) fn cpu_seconds() -> Option<f64> {
    Some(cpu_time::ProcessTime::try_now().ok()?.as_duration().as_secs_f64())
}
