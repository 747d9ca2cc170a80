#!/usr/bin/env bash
# Four shards on a real two-node Slurm, one of them killed and run again, give the results of one machine.
# Slurm's daemons bind every address, so they run in a network namespace with only a loopback. The process
# namespace ends them all with the test.
if [[ ${1-} != isolated ]]; then
  for program in slurmctld slurmd sbatch munged ip; do
    command -v $program >/dev/null || { echo "skipped: $program is not installed" && exit 77; }
  done
  isolate=(unshare --net --pid --fork --kill-child --mount-proc)
  { ((EUID == 0)) && "${isolate[@]}" true; } || { echo "skipped: namespaces need root" && exit 77; }
  exec "${isolate[@]}" bash "$0" isolated
fi
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"

start_cluster() {
  cluster=$(mktemp -d)
  trap 'rm -rf "$cluster"' EXIT
  chmod 755 "$cluster"
  ip link set lo up
  # Slurm resolves no IPv4 address on a machine whose only one is 127.0.0.1.
  ip address add 127.0.0.2/8 dev lo
  (umask 077 && head -c 128 /dev/urandom >"$cluster/munge.key")
  munged --force --key-file "$cluster/munge.key" --socket "$cluster/munge.socket" --pid-file "$cluster/munge.pid" \
    --log-file "$cluster/munge.log" --seed-file "$cluster/munge.seed"
  export SLURM_CONF=$cluster/slurm.conf
  sed "s|@CLUSTER@|$cluster|" slurm.conf.in >"$SLURM_CONF"
  slurmctld
  slurmd -N first
  slurmd -N second
  eventually 60 both_nodes_idle
}
both_nodes_idle() { [[ $(sinfo --noheader --states idle --format %D) == 2 ]]; }
merged() { [[ -e jobs/merge.status && -z $(squeue --noheader) ]]; }
outcomes() { jq -S '[.kernel_results[] | {name, status}] | sort' "$1/results.json"; }

cp -R "$source_dir"/ctest/cmake/programs/{CMakeLists.txt,counter} .
echo '{"number": {"min": 1, "max": 16}}' >space.json
mkdir include
echo '#error on purpose' >include/extra_7.hpp
cat >compiler <<'SCRIPT'
#!/bin/sh
# Holds shard 2 in the middle of its build, until the test lets it go.
[ "$SLURM_ARRAY_TASK_ID" = 2 ] && mkdir "$(dirname "$0")/held" 2>/dev/null && sleep 600
echo "$SLURMD_NODENAME" >>"$(dirname "$0")/nodes"
exec c++ "$@"
SCRIPT
chmod +x compiler

configure
build
fails run_tests

start_cluster
export PATH=$prefix/bin:$PATH
fails kernelfarm-slurm submit jobs --shards none
printed 'not a number of shards'
KERNELFARM_HOST_COMPILER=$PWD/compiler succeeds kernelfarm-slurm submit jobs --shards 4 -- "-DCMAKE_PREFIX_PATH=$prefix"
eventually 300 test -d held
fails kernelfarm-slurm rerun jobs
printed 'still in the queue'
scancel "$(head -n 1 jobs/jobs)_2"
eventually 300 merged
succeeds cat jobs/merge.log
printed 'Shard 2 of 4 did not finish.*kernelfarm-slurm rerun'
equals "$(<jobs/merge.status)" 1
[[ ! -e jobs/report ]] || fail "a partial report was written"

succeeds kernelfarm-slurm rerun jobs --wait
printed 'Shards 2: job.*compile_failed'
equals "$(outcomes jobs/report)" "$(outcomes build/report)"
equals "$(outcomes jobs/report | jq length)" 16
equals "$(sort -u nodes | xargs)" "first second"
