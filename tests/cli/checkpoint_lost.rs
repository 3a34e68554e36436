//! Checkpoints whose file is taken away during the run, or whose file system cannot sync.

use std::fs;

use queens::checkpoint::{Checkpoint, Event, Merge, Outcome, Warning};
use queens::{Counter, Error};

use crate::checkpoint_folder::{File, Folder};

/// Resumes half of Q(9) in `d/a`, runs the script at the first news, and counts the rewrites.
fn run_with_mishap(folder: &Folder, script: &str) -> (Result<Outcome, Error>, usize) {
    fs::create_dir(folder.path("d")).unwrap();
    folder.write("d/a", folder.count("9", "d/a").keeping(|index| index < 10).text());
    let checkpoint = Checkpoint::open(folder.path("d/a"), Counter::new(9).threads(1), None);
    let (mut script, mut rewrites) = (Some(script), 0);
    let outcome = checkpoint.unwrap().run_with_events(|event| {
        rewrites += usize::from(matches!(event, Event::Warning(Warning::Rewritten(_))));
        script.take().map(|script| folder.shell(script).success());
    });
    (outcome, rewrites)
}

#[test]
fn a_file_that_is_deleted_replaced_or_cut_is_written_again() {
    for script in
        ["rm d/a", "mv d e", "cp d/a b; mv b d/a", "mv d/a b", "head -c 99 d/a > b; mv b d/a"]
    {
        let folder = Folder::new();
        let (outcome, rewrites) = run_with_mishap(&folder, script);
        assert!(matches!(outcome, Ok(Outcome::Whole(count)) if count.solutions == 352), "{script}");
        assert!(rewrites > 0, "{script}");
        assert_eq!(File::parse(&folder.read("d/a")), folder.count("9", "whole"), "{script}");
        assert_eq!(fs::read_dir(folder.path("d")).unwrap().count(), 1, "a lock is left");
    }
}

#[test]
fn another_file_in_its_place_is_kept_and_the_records_are_rescued() {
    let folder = Folder::new();
    let (outcome, _) = run_with_mishap(&folder, "echo diary > b; mv b d/a");
    let Err(Error::CheckpointLost { rescued: Some(rescued), .. }) = outcome else {
        panic!("{outcome:?}")
    };
    assert_eq!(folder.read("d/a"), "diary\n");
    assert!(Merge::read(&[rescued]).unwrap().units_done() >= 10);
}

#[test]
fn the_lock_shuts_out_writers_and_is_not_on_the_file_itself() {
    let folder = Folder::new();
    let open = |name| Checkpoint::open(folder.path(name), Counter::new(9), None).map(drop);
    let first = Checkpoint::open(folder.path("a"), Counter::new(9), None).unwrap();
    std::os::unix::fs::symlink("a", folder.path("link")).unwrap();
    for name in ["a", "link"] {
        assert!(open(name).unwrap_err().to_string().contains("another process is writing"));
    }
    // Where locks are mandatory, one on the file would shut out `merge`.
    let earlier_release = fs::File::open(folder.path("a")).unwrap();
    earlier_release.try_lock().unwrap();
    drop(first);
    assert!(open("a").is_err());
    earlier_release.unlock().unwrap();
    open("a").unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn no_way_to_sync_is_a_warning_and_a_failure_to_sync_is_an_error() {
    let folder = Folder::new();
    // A folder is synced with fsync, and a file with fdatasync.
    let count = |call: &str, code: &str| {
        count_with_stand_in(
            &folder,
            &format!("int {call}(int file) {{ errno = {code}; return -1; }}"),
        )
    };
    for (call, code) in [("fsync", "EINVAL"), ("fdatasync", "ENOTSUP")] {
        let ran = count(call, code);
        assert_eq!(ran.stderr.matches("warning: cannot sync").count(), 1, "{ran:?}");
        assert_eq!(ran.success(), "92\n");
        assert_eq!(count(call, "EIO").status, Some(1));
    }
}

/// Counts Q(8) in the file `a`, with this C code in place of some of the system's calls.
#[cfg(target_os = "linux")]
fn count_with_stand_in(folder: &Folder, code: &str) -> crate::common::Ran {
    let headers = ["errno.h", "stdio.h", "unistd.h", "sys/syscall.h"];
    let headers = String::from_iter(headers.map(|name| format!("#include <{name}>\n")));
    folder.write("calls.c", headers + code);
    folder.shell(
        "cc -shared -fPIC calls.c -o calls.so; rm -f a
        TMPDIR=. LD_PRELOAD=./calls.so queens 8 -q --checkpoint a",
    )
}

#[cfg(target_os = "linux")]
#[test]
fn a_stale_handle_on_a_write_or_a_sync_has_the_file_written_again() {
    for code in [
        "int fdatasync(int file) { static int calls; errno = ESTALE; return calls++ ? 0 : -1; }",
        // The first write is that of the header.
        "ssize_t write(int file, const void *bytes, size_t length) {
            static int calls;
            if (file > 2 && ++calls == 2) { errno = ESTALE; return -1; }
            return syscall(SYS_write, file, bytes, length);
        }",
    ] {
        let folder = Folder::new();
        let ran = count_with_stand_in(&folder, code);
        assert!(ran.stderr.contains("has been written again"), "{ran:?}");
        assert_eq!(
            (ran.success(), folder.run("merge a -q").success()),
            ("92\n".into(), "92\n".into())
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_handle_that_stays_stale_has_the_records_rescued_and_synced() {
    let folder = Folder::new();
    let code = r#"int fdatasync(int file) {
        static int calls;
        if (++calls > 2) return puts("synced") < 0;
        errno = ESTALE;
        return -1;
    }"#;
    let ran = count_with_stand_in(&folder, code);
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "synced\n"), "{ran:?}");
    assert_eq!(folder.shell("queens merge a.rescued-* -q").success(), "92\n");
}

#[test]
fn whatever_else_has_the_name_of_the_lock_is_kept_and_blocks_nothing() {
    // The run cannot lock any of these, as it cannot lock the file that another user has left.
    for script in ["echo diary > .a.lock", "mkdir .a.lock", "mkfifo .a.lock", "ln -s b .a.lock"] {
        let folder = Folder::new();
        let before = folder.shell(&format!("{script}; ls -ld .a.lock")).success();
        let first = Checkpoint::open(folder.path("a"), Counter::new(8), None).unwrap();
        folder.run("count 8 --checkpoint a").refused("another process is writing");
        drop(first);
        assert_eq!(folder.run("count 8 --checkpoint a -q").success(), "92\n");
        assert_eq!(folder.shell("ls -ld .a.lock").success(), before);
        assert!(!folder.path("b").exists());
    }
}
