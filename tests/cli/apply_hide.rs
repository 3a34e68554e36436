//! `queens hide` and `queens reveal`

use std::fs;

use tempfile::TempDir;

use crate::common::{Ran, finish, queens, run};

/// `cover.png` is noise beside a flat area, with alpha. `v1.png` is that with `message` hidden in it.
const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/hidden");

fn message() -> Vec<u8> {
    (0..=255).collect()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for name in ["cover.png", "v1.png", "premultiplied.tif"] {
            folder.write(name, fs::read(format!("{DATA}/{name}")).unwrap());
        }
        folder.write("message", message());
        folder.write("key", "eight queens\n");
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }

    fn run(&self, arguments: &str) -> Ran {
        finish(queens(arguments).current_dir(&self.0))
    }

    fn hide(&self, cover: &str, output: &str) -> Ran {
        self.run(&format!("hide {cover} --message message --key-file key --output {output}"))
    }

    fn reveal(&self, image: &str) -> Vec<u8> {
        let mut command = queens(&format!("reveal {image} --key-file key"));
        let output = command.current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    }
}

/// Users keep such pictures, so `v1.png` must never be made anew.
#[test]
fn format_1_is_read_and_written_as_it_was() {
    let folder = Folder::new();
    assert_eq!(folder.reveal("v1.png"), message());
    folder.hide("cover.png", "new.png").success();
    let pixels = |name| image::open(folder.0.path().join(name)).unwrap();
    assert!(pixels("new.png") == pixels("v1.png"));
}

#[test]
fn each_format_carries_the_message_and_the_report_is_true() {
    let folder = Folder::new();
    let pixels = |name| image::open(folder.0.path().join(name)).unwrap().into_bytes();
    for name in ["out.BMP", "out.png", "out.tif"] {
        let report = folder.hide("cover.png", &format!("{name} --format json")).json();
        assert_eq!(folder.reveal(name), message());
        let changed = pixels("cover.png").iter().zip(pixels(name)).filter(|(a, b)| *a != b).count();
        let psnr = 10.0 * (255f64.powi(2) * f64::from(32 * 24 * 3) / changed as f64).log10();
        assert!((report["psnr_db"].as_f64().unwrap() - psnr).abs() < 1e-9, "{report}");
        assert_eq!(report["capacity_bytes"], 32 * 24 * 3 / 8 - 16);
    }
}

#[test]
fn a_dash_sends_a_png_to_standard_output() {
    let folder = Folder::new();
    folder.hide("cover.png", "new.png").success();
    let mut command = queens("hide cover.png --message message --key-file key --output -");
    let output = command.current_dir(&folder.0).output().unwrap();
    assert_eq!(Some(output.stdout), folder.read("new.png"));
    assert!(output.stderr.starts_with(b"message"));
}

#[test]
fn a_wrong_key_and_a_plain_picture_are_told_apart() {
    let folder = Folder::new();
    folder.write("other", "nine queens\n");
    for (image, cause) in [("v1.png", "wrong key"), ("cover.png", "holds no message")] {
        let ran = folder.run(&format!("reveal {image} --key-file other"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""));
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_refusal_writes_nothing() {
    let folder = Folder::new();
    let cover = folder.read("cover.png");
    folder.hide("cover.png", "./cover.png").refused("write over the cover");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("cover.png", folder.0.path().join("link.png")).unwrap();
        folder.hide("cover.png", "link.png").refused("write over the cover");
    }
    folder.hide("cover.png", "key").refused("it holds other data");
    folder.hide("cover.png", "out.jpg").refused("lossy");
    folder.hide("cover.png", "out").refused("end the name with .png");
    folder.hide("key", "out.png").refused("not a BMP, PNG or TIFF");
    folder.hide("premultiplied.tif", "out.png").refused("alpha is premultiplied");
    folder.write("cut.png", &cover.as_ref().unwrap()[..500]);
    folder.hide("cut.png", "out.png").refused("cannot decode");
    folder.run("hide cover.png --message - --key-file - -o out.png").refused("only one file");
    folder.write("message", [0; 273]);
    folder.hide("cover.png", "out.png").refused("too long: the capacity is 272 bytes");
    folder.write("key", "\n");
    folder.hide("cover.png", "out.png").refused("the key is empty");
    assert_eq!(folder.read("cover.png"), cover);
    assert!(["out.png", "out.jpg", "out"].iter().all(|name| folder.read(name).is_none()));
}

#[test]
fn the_help_says_that_no_secret_is_kept() {
    for call in ["hide -h", "hide --help", "reveal -h"] {
        let help = run(call).success().split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(help.contains("reproduces the paper") && help.contains("do not keep secrets"));
    }
}
