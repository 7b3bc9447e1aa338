# hashscalar run STUDY --profile slurm
#
# Each batch of points is one Slurm job, with its time and memory set by the Snakefile. Compiling
# and reporting stay on this machine. For your cluster, copy this folder and give its path instead.
executor: slurm

# At most this many jobs are queued or running at once.
jobs: 100

# For compiling here, and for a search, which is one job on one node.
cores: 4
local-cores: 2

# How much simulation to put in one job.
config:
  - batch_seconds=300

# A job that is cancelled, pre-empted or out of time is sent again with more time, and skips the
# points that it had finished.
retries: 3
keep-going: true

# A shared file system can be slow to show a file that another node wrote.
latency-wait: 60

# Hands Slurm a script rather than a quoted command line, so that any folder name survives.
slurm-pass-command-as-script: true

# default-resources:
#   slurm_account: my-project
#   slurm_partition: short
