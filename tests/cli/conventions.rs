//! The first steps, shell completions, man pages, and the manual's list of the commands.

use crate::common::{finish, queens, run};

#[test]
fn the_bare_command_fits_a_small_terminal_and_leads_with_counting() {
    let shown = run("").stderr;
    assert!(shown.lines().count() < 24 && shown.lines().all(|line| line.chars().count() <= 80));
    assert!(shown.find("queens 16").unwrap() < shown.find("solve").unwrap(), "{shown}");
    assert!(["known", "audit", "stress", "man"].iter().all(|name| shown.contains(name)));
}

#[test]
fn a_wrong_call_gets_a_way_out() {
    for (call, tip) in [
        ("8 --json", "'--json' found; write `--format json`"),
        ("8 csv", "write `--format csv`"),
        ("solve 8 --backtrack", "write `--method backtrack`"),
        ("8 --superqueen", "write `--piece superqueen`"),
        ("8 --thraeds 2", "did you mean `--threads`?"),
        ("solve 8 --trace", "an option of `order`, and not of `solve`"),
        ("list 8 --zzz", "found; `queens list --help`"),
        ("100", "`queens solve 100` finds one solution, and `queens estimate 100`"),
        ("1000000", "`queens solve 1000000` finds one solution\n"),
        ("4-10", "write a range as 4..10"),
        ("known 4:10", "write a range as 4..10"),
        ("compare 8,20-100", "write a range as 20..100"),
    ] {
        run(call).refused(tip);
    }
    assert!(run("solve -h").success().contains("queens order 4 --trace"));
}

#[test]
fn each_shell_gets_the_subcommands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        let script = run(&format!("completions {shell}")).success();
        assert!(script.contains("estimate") && script.contains("black-rows"), "{shell}");
    }
    run("completions csh").refused("possible values: bash");
}

#[test]
fn the_manual_names_every_command() {
    let (help, page) = (run("--help").success(), include_str!("../../docs/command-line.md"));
    let listed = regex::Regex::new(r"(?m)^  ([a-z]+)  ").unwrap();
    let commands = listed.captures_iter(&help).map(|line| line[1].to_owned());
    let missing = commands.filter(|name| !page.contains(&format!("`queens {name}")));
    assert_eq!(Vec::from_iter(missing), ["help"]);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_kernel() {
    let script = r#"source <("$0" completions bash)
        COMP_WORDS=(queens count --kernel po) COMP_CWORD=3
        _queens queens po --kernel && echo "${COMPREPLY[@]}""#;
    let mut bash = std::process::Command::new("bash");
    let ran = finish(bash.args(["-c", script, env!("CARGO_BIN_EXE_queens")]));
    assert_eq!(ran.success(), "portable\n");
}

#[test]
fn the_man_pages_are_the_same_in_a_folder_and_on_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    finish(queens("man --dir man/man1").current_dir(&folder)).success();
    let page = |name| std::fs::read_to_string(folder.path().join("man/man1").join(name)).unwrap();
    assert_eq!(page("queens.1"), run("man").success());
    assert_eq!(page("queens-count.1"), run("man count").success());
    assert!(page("queens.1").contains(r"queens\-count(1)"));
    assert!(page("queens-count.1").contains(r"\-\-threads"));

    run("man castle").refused(r#"no subcommand "castle""#);
    finish(queens("man --dir man/man1/queens.1").current_dir(&folder)).refused("cannot write into");
}
