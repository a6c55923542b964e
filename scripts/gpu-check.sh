#!/usr/bin/env bash
# Checks and times the CUDA back end on a machine with a GPU, which needs no Go.
#
#   make gpu-kit                                    # where there is Go
#   scripts/gpu-check.sh bin/gpu-kit.tar.gz LOGS [STAGE...]
#
# The stages are tests, sanitizer, quality, speed and peers, which all run by default, and profile.
# quality and peers need Python with torch, transformers and sentencepiece. Each stage has a time
# limit and a log in LOGS. A summary comes last, and the exit status says whether all passed.
set -uo pipefail

if (($# < 2)); then
	sed -n '2,9s/^# \?//p' "$0" >&2
	exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
kit=$(mktemp -d)
trap 'rm -rf "$kit"' EXIT
tar -xzf "$1" -C "$kit" && mkdir -p "$2" || exit 1
logs=$(cd "$2" && pwd)
shift 2
stages=" ${*:-tests sanitizer quality speed peers} "
python=${PYTHON:-python3}
# SHORT=1 shrinks every model and text, to try the script itself.
short=${SHORT:+--short}
export PYTHONUNBUFFERED=1 XDG_CACHE_HOME=$kit/cache

wanted() { [[ $stages == *" $1 "* ]]; }

# run LOG SECONDS COMMAND... appends to a log, and notes the outcome for the summary.
run() {
	local log=$1 limit=$2 start=$SECONDS status
	shift 2
	echo "== $*" >>"$logs/$log.log"
	timeout --kill-after 5 "$limit" "$@" >>"$logs/$log.log" 2>&1
	status=$?
	printf '%-7s %4d s  %s\n' "$( ((status)) && echo "FAILED" || echo ok)" $((SECONDS - start)) "${*//$kit\//}" | tee -a "$kit/outcomes"
	return $status
}

# PyTorch's packages bring a cuBLASLt, for a machine that has no other.
cublas=$("$python" -c 'import nvidia; print(*nvidia.__path__)' 2>/dev/null | xargs -r -I{} find {} -name 'libcublasLt.so.1[23]' -printf ':%h')
export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:-/usr/local/cuda/lib64}$cublas
nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv,noheader

# If the tests fail, they run again one command at a time, so that an error names its kernel. Then
# fast paths are left out until they pass, and the later stages do without those too.
if wanted tests && ! run tests 60 "$kit/cuda.test" -test.v; then
	run diagnosis 40 env DOCMT_CUDA_DISABLE=queue "$kit/cuda.test" -test.failfast
	for paths in graphs tiles epilogues graphs,tiles,epilogues none; do
		if [[ $paths == none ]]; then
			grep -v '^ *\(=== \|--- PASS\)' "$logs/tests.log" | head -n 80
			exit 1
		fi
		export DOCMT_CUDA_DISABLE=$paths
		run diagnosis 40 env "DOCMT_CUDA_DISABLE=$paths" "$kit/cuda.test" -test.failfast && break
	done
fi

# What is not timed runs side by side. Compiling PyTorch's step here fills its cache for later.
if wanted sanitizer && command -v compute-sanitizer >/dev/null; then
	sanitize=(env GODEBUG=asyncpreemptoff=1 compute-sanitizer --error-exitcode 1 --report-api-errors no --print-limit 20)
	{
		run sanitizer 90 "${sanitize[@]}" --tool memcheck "$kit/cuda.test" -test.run 'Conformance/(float32|bfloat16)|SearchFollows'
		run sanitizer 60 "${sanitize[@]}" --tool racecheck "$kit/cuda.test" -test.run 'Conformance/bfloat16/(long|wide|pick|sample|log)'
	} &
elif wanted sanitizer; then
	echo "skipped         compute-sanitizer is not installed" | tee -a "$kit/outcomes"
fi
wanted quality && run quality 200 "$python" "$root/bench/gpu_quality.py" "$kit/docmt" "$kit/multi30k" ${short:+"$short"} &
wanted peers && run compiling 200 "$python" "$root/bench/gpu.py" Training ${short:+"$short"} &
wait

benchmark=("$kit/cuda.test" -test.run '^$' ${short:+-test.short -test.benchtime 1x} -test.bench)
if wanted speed; then
	run speed 60 "${benchmark[@]}" .
	# Real batches vary in size, so training and bulk translation are seldom replayed.
	run speed 60 env "DOCMT_CUDA_DISABLE=graphs,${DOCMT_CUDA_DISABLE:-}" "${benchmark[@]}" .
fi
wanted peers && run speed 120 "$python" "$root/bench/gpu.py" OneSentence Bulk Training ${short:+"$short"}
if wanted profile; then
	for name in Training Bulk OneSentence; do
		run profile 120 env DOCMT_CUDA_DISABLE=graphs ncu --clock-control none --cache-control none --metrics gpu__time_duration.sum \
			--launch-skip 3000 --launch-count 1500 --kill yes --print-summary per-kernel "${benchmark[@]}" "$name"
	done
fi

echo "==== Summary"
grep -sh '^ *--- FAIL' "$logs/tests.log" | head -n 20
grep -sh 'SUMMARY' "$logs/sanitizer.log"
grep -sh '^\(loss\|chrF\)' "$logs/quality.log"
grep -sh 'tokens/s\|^== ' "$logs/speed.log" | sed "s|$kit/||; s/ *[0-9]*\s*[0-9.]* ns\/op//"
cat "$kit/outcomes"
! grep -q '^FAILED' "$kit/outcomes"
