#!/bin/bash
# Runs the GNU parallel form of docs/long-runs.md for real. The other machine is an SSH server of
# the test's own, on loopback. Also sums the record with sum-checkpoint.pl.
# Usage: scripts/test-parallel.sh PATH_OF_QUEENS
# Needs Debian's parallel, openssh-server and rsync.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=test-common.sh
source "$scripts/test-common.sh"

mkdir "$work/bin" "$work/here" "$work/there"
ln -s "$QUEENS" "$work/bin/queens"
export PATH=$work/bin:$PATH PARALLEL_HOME=$work/parallel

port=$(free_port 20000)
ssh-keygen -q -t ed25519 -N '' -f "$work/host_key"
ssh-keygen -q -t ed25519 -N '' -f "$work/user_key"
cat >"$work/sshd_config" <<CONF
ListenAddress 127.0.0.1:$port
HostKey $work/host_key
AuthorizedKeysFile $work/user_key.pub
AuthenticationMethods publickey
StrictModes no
PidFile none
ForceCommand cd $work/there && PATH=$work/bin:\$PATH && eval "\$SSH_ORIGINAL_COMMAND"
CONF
echo "[127.0.0.1]:$port $(cat "$work/host_key.pub")" >"$work/known_hosts"
cat >"$work/ssh_config" <<CONF
HostName 127.0.0.1
Port $port
IdentityFile $work/user_key
IdentityAgent none
UserKnownHostsFile $work/known_hosts
BatchMode yes
CONF
export PARALLEL_SSH="ssh -F $work/ssh_config"
# As root, sshd needs this empty folder, which its service would otherwise have made.
((EUID != 0)) || mkdir -p /run/sshd
serve /usr/sbin/sshd -D -e -f "$work/sshd_config"
await ssh -F "$work/ssh_config" alpha true

cd "$work/here"
queens plan 14 --ranges 8 --quiet |
    parallel -j1 -S alpha,beta --return q14-{}.ckpt queens count 14 --units {} --checkpoint q14-{}.ckpt
diff -r . ../there || fail "the files did not come from the other machine"
[[ $(queens merge --quiet . --output record.ckpt) == 365596 ]] || fail "the merge gave no Q(14)"

queens count 14 --engine dfs --checkpoint dfs.ckpt >/dev/null
for file in record.ckpt dfs.ckpt; do
    [[ $("$scripts/sum-checkpoint.pl" "$file") == 365596 ]] || fail "the script gave no Q(14) for $file"
done
! "$scripts/sum-checkpoint.pl" q14-0..*.ckpt 2>/dev/null || fail "the script took a range for the whole"
echo "GNU parallel: passed"
