#!/bin/bash
# Builds the archives of a release, which need neither Rust nor a recent Linux.
#
# Zig's linker brings the C library's symbols for any glibc version and either architecture, so one
# ordinary machine builds both. The program stays linked to glibc, and not to a static musl, because
# only then can it load NVIDIA's driver.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

glibc=2.28
architectures=(x86_64 aarch64)

usage() {
    cat <<TEXT
Usage: scripts/release.sh [OPTION...]

Writes an archive for each of ${architectures[*]}, the Phoronix profile, and SHA256SUMS.

  --out DIR       Write into DIR [default: target/dist]
  --url ADDRESS   Where the archives will be published, so that the Phoronix profile can download them
  --program PATH  Pack this program for this machine, and build nothing. It is for testing the script

It needs Linux on either architecture, readelf from binutils, and:

  rustup target add ${architectures[*]/%/-unknown-linux-gnu}
  pip install cargo-zigbuild ziglang        # in a virtual environment that is active
TEXT
}

fail() {
    echo "error: $2" >&2
    exit "$1"
}

root=$(cd "$(dirname "$0")/.." && pwd)
target=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-$root/target}")
out=$target/dist url='' program=''
while (($#)); do
    case $1 in
    --out | --url | --program)
        [[ -n ${2:-} ]] || fail 2 "$1 needs a value"
        printf -v "${1#--}" %s "$2"
        shift
        ;;
    -h | --help) usage && exit ;;
    *) fail 2 "there is no option '$1'; see --help" ;;
    esac
    shift
done
# The address goes into XML, and the suite splits it at commas.
[[ -z $url || $url =~ ^https?://[[:alnum:]._~:/%+@-]+$ ]] ||
    fail 2 "--url needs the plain address of a folder, which begins with https:// or http://"
mkdir -p "$out"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
mkdir "$scratch/dist"

declare -A programs=()
registry=${CARGO_HOME:-$HOME/.cargo}/registry/src

build() {
    local tool architecture newest targets=("${architectures[@]/%/-unknown-linux-gnu.$glibc}")
    for tool in cargo cargo-zigbuild readelf; do
        command -v "$tool" >/dev/null || fail 2 "$tool is not installed; see --help"
    done
    # These flags keep the builder's paths out of the program. They also replace any others, such as a
    # target-cpu that older CPUs could not run: the program chooses its instructions when it starts.
    CARGO_ENCODED_RUSTFLAGS="--remap-path-prefix=$registry=crates" CARGO_PROFILE_RELEASE_STRIP=symbols \
        cargo zigbuild --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$target" \
        --package queens --bin queens "${targets[@]/#/--target=}"
    for architecture in "${architectures[@]}"; do
        programs[$architecture]=$target/$architecture-unknown-linux-gnu/release/queens
        newest=$(readelf --version-info "${programs[$architecture]}" | grep -oE 'GLIBC_[0-9.]+' | sort -V | tail -n 1)
        printf '%s\n' "$newest" "GLIBC_$glibc" | sort -V --check=quiet ||
            fail 1 "the program for $architecture needs $newest, which is newer than $glibc"
    done
}

# licences FOLDER: the licences of the crates in the program, which ask to go with each copy.
licences() {
    local crate release file
    cargo tree --locked --manifest-path "$root/Cargo.toml" --package queens --edges normal,no-proc-macro \
        --prefix none | sort -u >"$scratch/crates"
    while read -r crate release _; do
        for file in "$registry"/*/"$crate-${release#v}"/{LICEN[CS]E,COPYING,NOTICE}*; do
            [[ ! -f $file ]] || install -D -m 644 "$file" "$1/$crate-${release#v}/${file##*/}"
        done
    done <"$scratch/crates"
}

# share FOLDER: all that is the same on both architectures, laid out as under /usr/local.
share() {
    mkdir -p "$1"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc/queens}
    "$queens" man --dir "$1/man/man1"
    "$queens" completions bash >"$1/bash-completion/completions/queens"
    "$queens" completions zsh >"$1/zsh/site-functions/_queens"
    "$queens" completions fish >"$1/fish/vendor_completions.d/queens.fish"
    cp -r "$root"/{README.md,CHANGELOG.md,LICENSE,docs,results} "$1/doc/queens"
    licences "$1/doc/queens/licences"
}

# pack FOLDER ARCHIVE: packs a folder of the scratch folder, with no trace of who made it.
pack() {
    tar --create --directory "$scratch" --sort=name --owner=0 --group=0 --numeric-owner \
        --mode=u+rw,go=rX "$1" | gzip -9 --no-name >"$scratch/dist/$2"
}

# The Phoronix profile's list of files. The suite looks for each in its download cache first.
downloads() {
    local architecture archive
    printf '<?xml version="1.0"?>\n<PhoronixTestSuite>\n  <Downloads>\n'
    for architecture in "${architectures[@]}"; do
        archive=queens-$version-$architecture-linux.tar.gz
        cat <<XML
    <Package>
      <URL>${url:+${url%/}/$archive}</URL>
      <SHA256>$(sha256sum <"$scratch/dist/$archive" | cut -d ' ' -f 1)</SHA256>
      <FileName>$archive</FileName>
      <FileSize>$(wc -c <"$scratch/dist/$archive")</FileSize>
      <ArchitectureSpecific>$architecture</ArchitectureSpecific>
    </Package>
XML
    done
    printf '  </Downloads>\n</PhoronixTestSuite>\n'
}

host=$(uname -m)
[[ $(uname -s) == Linux && " ${architectures[*]} " == *" $host "* ]] ||
    fail 2 "the man pages come from running the program, which needs Linux on ${architectures[*]}"
if [[ $program ]]; then
    architectures=("$host") programs[$host]=$(realpath -e -- "$program")
else
    build
fi
queens=${programs[$host]}
version=$("$queens" --version | cut -d ' ' -f 2)

share "$scratch/share"
for architecture in "${architectures[@]}"; do
    name=queens-$version-$architecture-linux
    install -D "${programs[$architecture]}" "$scratch/$name/bin/queens"
    cp -r "$scratch/share" "$scratch/$name"
    pack "$name" "$name.tar.gz"
done

# The suite takes the name of the folder for that of the test.
cp -r "$root/phoronix" "$scratch/queens"
sed -i "s|<AppVersion>.*<|<AppVersion>$version<|" "$scratch/queens/test-definition.xml"
downloads >"$scratch/queens/downloads.xml"
pack queens "queens-$version-phoronix.tar.gz"

(cd "$scratch/dist" && sha256sum -- *.tar.gz | tee ../SHA256SUMS)
mv "$scratch"/dist/* "$scratch/SHA256SUMS" "$out"
echo "done: $out" >&2
