//! `queens count --checkpoint`: the file, its damage, and what is refused.

use std::fs;

use queens::checkpoint::{Checkpoint, Outcome};
use queens::{Counter, Engine, Kernel};

use crate::checkpoint_folder::{File, Folder, engines_for};

#[test]
fn every_small_board_is_recorded_and_read_back() {
    for (n, count) in [1, 1, 0, 0, 2, 10].iter().enumerate() {
        for engine in engines_for(n) {
            let folder = Folder::new();
            let resume = format!("count {n} --checkpoint a -q");
            for command in [&format!("{resume} --engine {engine}"), &resume, "merge a -q"] {
                assert_eq!(folder.run(command).success(), format!("{count}\n"), "{command}");
            }
            folder.run("audit a").success();
        }
    }
}

#[test]
fn any_kernel_and_thread_count_resumes_and_the_header_decides_the_engine() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        let whole = folder.count(&format!("12 --engine {engine}"), "a");
        for (kernel, threads) in Kernel::available().zip([3, 1, 2, 5]) {
            let half = whole.keeping(|index| index % 2 == 0).text();
            folder.write("a", &half);
            let options = format!("--kernel {kernel} --threads {threads} --format json");
            let ran = folder.run(&format!("count 12 --checkpoint a {options}"));
            assert!(ran.stderr.starts_with("resuming: a has"), "{ran:?}");
            let count = &ran.json()[0];
            assert_eq!(
                (&count["count"], &count["engine"]),
                (&"14200".into(), &engine.name().into())
            );
            assert!(folder.read("a").starts_with(&half));
            assert_eq!(File::parse(&folder.read("a")), whole);
        }
    }
}

#[test]
fn the_file_alone_says_what_to_resume() {
    for problem in
        ["9", "8 --queen b4", "7x9 --queens 4 --shard 2/3", "12 --engine dfs --units 3..9"]
    {
        let folder = Folder::new();
        let whole = folder.count(problem, "a");
        folder.write("a", whole.keeping(|index| index % 2 == 1).text());
        assert_eq!(folder.count("", "a"), whole, "{problem}");
        folder.run("count --checkpoint a --toroidal").refused("with its size");
        folder.run("count --checkpoint b").refused("give the board's size");
        assert!(!folder.path("b").exists());
    }
}

#[test]
fn a_time_limit_saves_and_stops_with_status_4() {
    let folder = Folder::new();
    let ran = folder.run("count 24 --engine dfs --threads 1 --checkpoint a --time-limit 0.2");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(4), ""), "{ran:?}");
    assert!(ran.stderr.contains("saved: ") && folder.read("a").contains("state=ended"), "{ran:?}");
    assert!(!folder.path(".a.lock").exists());
    assert_eq!(folder.run("count 24 --threads 1 --time-limit 0.05").status, Some(4));
    assert_eq!(folder.run("count 8 --time-limit 1h -q").success(), "92\n");
}

#[test]
fn a_finished_file_is_neither_recounted_nor_changed() {
    let folder = Folder::new();
    let forged = folder.count("8 --engine dfs", "a").forged(0, 8).text();
    folder.write("a", &forged);
    let ran = folder.run("count 8 --checkpoint a -q");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "100\n"));
    assert_eq!(folder.read("a"), forged);
}

#[test]
fn partials_and_fundamental_solutions_come_from_the_same_file() {
    let folder = Folder::new();
    folder.write("a", folder.count("8 --engine dfs", "a").keeping(|index| index < 9).text());
    let ran = folder.run("count 8 --checkpoint a --partials first-row -q");
    assert_eq!(ran.success(), "4 8 16 18 18 16 8 4\n");
    assert_eq!(folder.run("count 8 --checkpoint a --fundamental -q").success(), "12\n");
}

#[test]
fn a_file_cut_at_any_byte_resumes_to_the_same_records() {
    for &engine in Engine::ALL {
        let folder = Folder::new();
        let whole = folder.count(&format!("6 --engine {engine}"), "a");
        for text in [whole.text(), whole.text().replace('\n', "\r\n")] {
            for cut in 0..text.len() {
                folder.write("a", &text[..cut]);
                let counter = Counter::new(6).engine(engine).threads(1);
                let checkpoint = Checkpoint::open(folder.path("a"), counter, None).unwrap();
                assert_eq!(checkpoint.damage(), None);
                let outcome = checkpoint.run_with_events(|_| {}).unwrap();
                assert!(matches!(outcome, Outcome::Whole(count) if count.solutions == 4));
                let lines = folder.read("a").replace('\r', "");
                assert_eq!(File::parse(&format!("{}\n", lines.trim_end())), whole, "{cut}");
            }
        }
    }
}

#[test]
fn damage_is_named_by_line_and_only_its_units_are_counted_again() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        let whole = folder.count(&format!("12 --engine {engine}"), "a");
        let mut lines: Vec<String> = whole.text().lines().map(String::from).collect();
        lines[7] = lines[7].replacen(' ', " 1", 1);
        lines[9] = "\0".repeat(4096);
        lines[10] = "½ of a record".into();
        let damaged = lines.join("\n") + "\n";
        folder.write("a", &damaged);
        assert_eq!(folder.run("merge a").status, Some(3));

        let ran = folder.run("count 12 --checkpoint a -q");
        assert!(ran.stderr.contains("a is damaged at line 8, lines 10 to 11"), "{ran:?}");
        assert_eq!(ran.success(), "14200\n");
        let text = folder.read("a");
        let added = text.strip_prefix(&damaged).unwrap().lines();
        assert_eq!(added.filter(|line| !line.starts_with("run ")).count(), 3);
        assert_eq!(folder.run("merge a -q").success(), "14200\n");
    }
}

#[test]
fn what_windows_and_editors_do_is_no_damage() {
    let folder = Folder::new();
    let half = folder.count("9 --engine dfs", "a").keeping(|index| index < 10).text();
    for text in [
        half.replace('\n', "\r\n"),
        half.replace('\n', "\r\r\n"),
        format!("\u{feff}{}", half.trim_end()),
        half.replace(' ', "\t").replace('\n', " \n\n").to_uppercase(),
    ] {
        folder.write("a", &text);
        let ran = folder.run("count 9 --checkpoint a");
        assert_eq!(ran.stderr, "resuming: a has 10 of 28 units\n");
        assert!(folder.read("a").starts_with(&text));
        let ran = folder.run("merge a -q");
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("352\n", ""));
    }
}

#[test]
fn a_file_for_anything_else_is_refused_and_left_untouched() {
    let folder = Folder::new();
    // A torn end is what a careless open would repair.
    let torn = |arguments: &str| {
        let _ = fs::remove_file(folder.path("a"));
        folder.count(arguments, "a").text() + "12 3"
    };
    let plain = torn("8 --engine dfs");
    let cases = [
        (plain.clone(), "9", "n = 8, not n = 9"),
        (plain.clone(), "8 --black-rows 0x99", "not n = 8 with black rows 0x99"),
        (plain.clone(), "8 --queen a1", "not n = 8 from a position"),
        (plain.clone(), "8 --shard 1/2", "the whole count, not shard 1/2"),
        (torn("8 --queen b4"), "8 --queen d5", "another position"),
        (torn("8 --shard 1/2"), "8 --shard 2/2", "shard 1/2, not shard 2/2"),
        (torn("8 --shard 1/2"), "8", "shard 1/2, not the whole count"),
        (plain.replace("checkpoint 1", "checkpoint 2"), "8", "needs a newer queens"),
        (plain.replace("n 8", "n 9"), "9", "lines 1 to 6, is damaged"),
        (plain.replace("checksum", "check"), "8", "is damaged"),
        ("queens checkpoint 1\nn 9\n".into(), "8", "not this count's"),
        ("Dear diary,\n".into(), "8", "not a checkpoint"),
        ("92".into(), "8", "not a checkpoint"),
    ];
    for (text, arguments, cause) in cases {
        folder.write("a", &text);
        folder.run(&format!("count {arguments} --checkpoint a")).refused(cause);
        assert_eq!(folder.read("a"), text);
    }
}

#[test]
fn files_of_two_engines_do_not_mix() {
    for pair in Engine::ALL.windows(2) {
        let folder = Folder::new();
        folder.count(&format!("8 --engine {}", pair[0]), "a");
        folder.count(&format!("8 --engine {}", pair[1]), "b");
        folder.run(&format!("count 8 --engine {} --checkpoint a", pair[1])).refused("engine");
        folder.run("merge a b").refused("engine");
    }
}

#[test]
fn huge_files_are_refused_without_being_read() {
    let folder = Folder::new();
    let header = folder.count("8", "a").keeping(|_| false).text();
    let commands = ["count 8 --checkpoint a", "merge a", "audit a"];
    for start in ["", &header] {
        folder.write("a", start);
        // A sparse file: 64 GiB of zeros that take no space.
        fs::File::options().write(true).open(folder.path("a")).unwrap().set_len(1 << 36).unwrap();
        commands.iter().for_each(|command| folder.run(command).refused("far too long"));
        assert_eq!(fs::metadata(folder.path("a")).unwrap().len(), 1 << 36);
    }
    folder.write("a", header + &"neither a record nor a very long line\n".repeat(50_000));
    folder.run("merge a").refused("far too long");
}

#[test]
fn a_wrong_call_is_refused_before_counting_and_leaves_no_file() {
    let folder = Folder::new();
    folder.run("count 30 --checkpoint no/such/folder").refused("cannot be written");
    folder.run("count 30 --checkpoint .").refused("not a regular file");
    folder.run("count 4..8 --checkpoint a").refused("one n");
    folder.run("count 8 --black-rows 0x100 --checkpoint a").refused("bit 8");
    folder.run("count 8 --shard 1/2").refused("needs --checkpoint");
    folder.run("count 8 --shard 1/2 --checkpoint a --partials first-row").refused("not a shard");
    for shard in ["0/2", "3/2", "1/0", "2", "-1/2", "1/2/3", "a/b", "1/1000001"] {
        folder.run(&format!("count 8 --checkpoint a --shard {shard}")).refused("I from 1 to K");
    }
    assert!(!folder.path("a").exists());
}

fn fixture(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/checkpoints/v1");
    fs::read_to_string(format!("{folder}/{name}.ckpt")).unwrap()
}

#[test]
fn the_files_of_version_1_still_resume_and_pass_an_audit() {
    let cases = [
        ("dfs-8", "8", "92"),
        ("dfs-9", "9", "352"),
        ("dfs-15", "15", "2279184"),
        ("dfs-8-nauck", "8 --queen b4 --queen d5", "2"),
        ("split-8", "8", "92"),
        ("split-15", "15", "2279184"),
        ("split-16", "16", "14772512"),
        ("sweep-8", "8", "92"),
        ("sweep-18", "18", "666090624"),
        ("split-24-rows", "24 --black-rows 0x2fd333", "56185521"),
    ];
    for (name, arguments, count) in cases {
        let folder = Folder::new();
        let fixture = |state| fixture(&format!("{name}.{state}"));
        folder.write("whole", fixture("whole"));
        folder.write("half", fixture("half"));
        assert_eq!(folder.run("merge whole -q").success().trim(), count);
        assert_eq!(folder.run("merge half").status, Some(3));
        folder.run("audit half --sample 20").success();
        assert_eq!(folder.count(arguments, "half"), File::parse(&fixture("whole")), "{name}");
    }
}

#[test]
fn a_shard_of_version_1_is_still_the_share_that_its_name_says() {
    for (name, arguments) in [
        ("dfs-18-shard", "18 --engine dfs --shard 7/1000"),
        ("split-20-shard", "20 --shard 45/100"),
        ("split-21-shard", "21 --shard 300/400"),
        ("sweep-20-shard", "20 --engine sweep --shard 7/10"),
    ] {
        let stored = File::parse(&fixture(&format!("{name}.whole")));
        assert_eq!(Folder::new().count(arguments, "a"), stored, "{name}");
    }
}
