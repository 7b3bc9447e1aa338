#!/usr/bin/env bash
# Usage: scripts/local_slurm.sh COMMAND...
# Starts a private one-node Slurm on loopback, runs COMMAND against it, and stops it again.
# It has its own key, ports and state, so it leaves any real installation alone.
set -euo pipefail
export PATH="$PATH:/usr/sbin"

for program in munged slurmctld slurmd sbatch; do
    if ! command -v "$program" >/dev/null; then
        echo "$program is missing: sudo apt-get install munge slurmctld slurmd slurm-client" >&2
        exit 1
    fi
done
node=$(hostname -s)
if ! getent ahostsv4 "$node" | grep -q '^127\.'; then
    echo "Slurm listens on the address of '$node'. Map that name to 127.0.0.1 in /etc/hosts." >&2
    exit 1
fi

state=$(mktemp -d)
daemons=()
stop() {
    if [ "${#daemons[@]}" = 3 ]; then
        timeout 10 scancel --user="$(id -un)" 2>/dev/null || true
        timeout 20 sh -c 'while [ -n "$(squeue --noheader)" ]; do sleep 0.5; done' || true
    fi
    for daemon in "${daemons[@]}"; do
        kill "$daemon" 2>/dev/null && wait "$daemon" || true
    done
    rm -rf "$state"
}
trap stop EXIT
start() {
    "$@" >>"$state/daemons.log" 2>&1 &
    daemons=("$!" "${daemons[@]}") # stopped in reverse, since all need munge
}

port=${SLURM_PORT:-16817}
export SLURM_CONF="$state/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmctldHost=$node
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
NodeName=$node CPUs=4 RealMemory=65536
PartitionName=main Nodes=$node Default=YES MaxTime=INFINITE State=UP
CONF
mkdir "$state/controller" "$state/node" "$state/bin"
# Snakemake clears SLURM_* inside a job, after which srun would look for some other cluster.
printf '#!/bin/sh\nSLURM_CONF="%s" exec "%s" "$@"\n' "$SLURM_CONF" "$(command -v srun)" >"$state/bin/srun"
chmod +x "$state/bin/srun"
PATH="$state/bin:$PATH"
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")

start munged --foreground --force --socket="$state/munge.socket" --key-file="$state/munge.key" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed"
timeout 10 sh -c 'until [ -S "$1" ]; do sleep 0.1; done' - "$state/munge.socket" || true
start slurmctld -D
start slurmd -D
if ! timeout 60 sh -c 'until [ "$(sinfo -h -o %t 2>&1)" = idle ]; do sleep 0.5; done'; then
    tail -n 20 "$state/daemons.log" >&2
    echo "Slurm did not start. If ports $port and $((port + 1)) are taken, set SLURM_PORT." >&2
    exit 1
fi

"$@"
