//! A result file is replaced whole or not at all, whatever its name stands for.

use std::fs;

use tempfile::TempDir;

use crate::common::{Ran, shell};

const OLD: &str = "<svg>kept</svg>";

/// Runs a script in which `draw FILE` makes a plot, in a folder with a file `old.svg`.
fn script(text: &str) -> (TempDir, Ran) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.svg"), OLD).unwrap();
    let ran = script_in(&folder, text);
    (folder, ran)
}

fn script_in(folder: &TempDir, text: &str) -> Ran {
    let text = format!(r#"draw() {{ "$0" profile 4 --threads 1 --plot "$1"; }}; {text}"#);
    shell(&text).current_dir(folder).output().unwrap().into()
}

const SAVE: &str = r#""$0" bench --quick --runs 1 --workload vector --size 8 -t 1 --save"#;

#[test]
fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
    for (blocks, name, old, call) in [
        (0, "old.svg", OLD, "draw old.svg"),
        (1, "old.svg", OLD, "draw old.svg"),
        (0, "old.svg", OLD, "draw new.svg"),
        (0, "old.json", r#"{"format": "queens bench"}"#, &format!("{SAVE} old.json")),
        (0, "queens-count.1", ".TH queens-count 1", r#""$0" man --dir ."#),
    ] {
        let (folder, ran) =
            script(&format!("rm old.svg; printf '{old}' > {name}; ulimit -f {blocks}; {call}"));
        assert!(ran.status == Some(1) && ran.stderr.contains("File too large"), "{call}: {ran:?}");
        assert!(call.contains(" man ") || !ran.stdout.is_empty(), "the result is still printed");
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), old);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_file_is_replaced_only_by_one_of_its_own_kind() {
    let cover = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/hidden/cover.png");
    // Each writes `file` through a link whose name suits it.
    let writers = [
        format!("{SAVE} link.json"),
        "draw link.svg".into(),
        format!(r#"echo key | "$0" hide '{cover}' --message old.svg --key-file - -o link.png"#),
        r#""$0" man --dir ."#.into(),
    ];
    let others = [r#""$0" count 8 --checkpoint file"#, "echo BMW notes > file", "echo '{}' > file"];
    let links = "for name in link.json link.svg link.png queens-count.1; do ln -s file $name; done";
    for first in writers.iter().map(String::as_str).chain(others) {
        let (folder, ran) = script(&format!("{links}; : > file; {first}"));
        ran.success();
        for second in &writers {
            let before = fs::read(folder.path().join("file")).unwrap();
            let ran = script_in(&folder, second);
            if first == second {
                ran.success();
                continue;
            }
            assert!(ran.status != Some(0) && ran.stderr.contains("would be lost"), "{ran:?}");
            assert_eq!(fs::read(folder.path().join("file")).unwrap(), before, "{first}; {second}");
        }
    }
}

#[test]
fn a_dash_is_standard_output_and_moves_the_report_to_standard_error() {
    let (folder, ran) = script("draw -");
    assert!(ran.stderr.contains("branching"), "{ran:?}");
    let svg = ran.success();
    assert!(svg.starts_with("<svg") && svg.trim_end().ends_with("</svg>"), "{svg}");
    assert_eq!(script_in(&folder, &format!("{SAVE} -")).json()["format"], "queens bench");
    script_in(&folder, &format!("{SAVE} - --plot -")).refused("only one file");
    script_in(&folder, r#""$0" man --dir -"#).refused("needs a folder");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn no_control_character_of_a_name_reaches_the_terminal() {
    let name = "name=$(printf 'a\\033[2J\\r\\302\\233b')";
    for call in [
        r#"draw "$name/x.svg""#,
        r#"draw "$name.png""#,
        r#""$0" check "$name""#,
        r#""$0" merge "$name""#,
        r#""$0" "$name""#,
        r#""$0" man --dir "old.svg/$name""#,
        r#""$0" count 8 --checkpoint "$name/x""#,
        r#""$0" count 9 --shard 1/2 --checkpoint "$name" > /dev/null; "$0" merge "$name""#,
        r#""$0" count 8 --checkpoint "$name"; "$0" status "$name"; "$0" status "$name" --format csv"#,
    ] {
        let Ran { stdout, stderr, .. } = script(&format!("{name}; {call}")).1;
        let shown = stdout + &stderr;
        assert!(shown.contains(" b"), "{call}: {shown:?}");
        assert!(
            !shown.contains(|sign: char| sign.is_control() && sign != '\n'),
            "{call}: {shown:?}"
        );
    }
}

#[test]
fn links_and_permissions_stay_as_they_were() {
    let (_, ran) = script(
        "umask 027; chmod 604 old.svg; mkdir d; ln -s ../old.svg d/link; ln -s ../new.svg d/dangling
         draw d/link > /dev/null && draw d/dangling > /dev/null && cmp old.svg new.svg &&
         stat -c '%a %F' old.svg new.svg d/*",
    );
    let expected = "604 regular file\n640 regular file\n777 symbolic link\n777 symbolic link\n";
    assert_eq!(ran.success(), expected);
}

#[test]
fn pipes_and_open_descriptors_are_written_to() {
    for call in [
        "draw /dev/stdout",
        "draw /dev/stdout > out && cat out",
        "draw /dev/stderr 2> out && cat out",
        "exec 3>> old.svg 4< old.svg; draw /dev/fd/3 && cat <&4",
        "mkfifo pipe; cat pipe > out & draw pipe && wait && cat out",
    ] {
        let output = script(call).1.success();
        let is_whole = ["<svg", "</svg>", "branching"].iter().all(|part| output.contains(part));
        assert!(is_whole, "{call}: {output}");
    }
    script("mkdir d; draw d").1.refused("is a directory");
    script("draw new/").1.refused("cannot write new/");
    script("ln -s a b; ln -s b a; draw a").1.refused("symbolic links");
}
