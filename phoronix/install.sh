#!/bin/sh
# The suite runs this in the test's own folder, which is also HOME, after it has put the archive of
# downloads.xml there. scripts/release.sh writes that file, because it holds the archives' checksums.
set -eu
trap 'echo $? >"$HOME/install-exit-status"' EXIT

tar -xzf queens-*-"$(uname -m)"-linux.tar.gz --strip-components=1
# This fails the installation on a system whose glibc is too old.
bin/queens --version

cat >queens-bench <<'SCRIPT'
#!/bin/sh
# It would take the place of "all threads".
unset RAYON_NUM_THREADS
"$HOME/bin/queens" bench "$@" >"$LOG_FILE" 2>&1
echo $? >"$HOME/test-exit-status"
SCRIPT
chmod +x queens-bench
