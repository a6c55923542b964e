package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/ranks"
	"docmt/models/catalog"
)

const rankVariable = "TEST_RANK_ARGUMENTS"

// TestRankProcess is the program, for mpirun to start. It leaves its process id in a file.
func TestRankProcess(t *testing.T) {
	dir, args, ok := strings.Cut(os.Getenv(rankVariable), "\n")
	if !ok {
		t.Skip("only other tests run it")
	}
	rank := os.Getenv("OMPI_COMM_WORLD_RANK") + os.Getenv("PMI_RANK")
	require.NoError(t, os.WriteFile(filepath.Join(dir, rank), []byte(strconv.Itoa(os.Getpid())), 0o600))
	os.Args = append(os.Args[:1], strings.Split(strings.ReplaceAll(args, "RANK", rank), "\n")...)
	main()
}

// job is two ranks of the program.
type job struct {
	*exec.Cmd
	output bytes.Buffer
	pids   string
}

func newJob(t *testing.T, launcher string, args ...string) *job {
	t.Helper()
	if _, err := exec.LookPath(launcher); err != nil || runtime.GOOS != "linux" {
		t.Skipf("this needs Linux and %s, from Debian's openmpi-bin or mpich", launcher)
	}
	j := &job{Cmd: exec.CommandContext(t.Context(), launcher, "-n", "2", os.Args[0], "-test.run=^TestRankProcess$"), pids: t.TempDir()}
	j.Env = append(os.Environ(), rankVariable+"="+j.pids+"\n"+strings.Join(args, "\n"),
		"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_rmaps_base_oversubscribe=1",
		"OMPI_MCA_hwloc_base_binding_policy=none", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "UCX_TLS=self,posix")
	j.Stdout, j.Stderr = &j.output, &j.output
	return j
}

func (j *job) succeed(t *testing.T) string {
	t.Helper()
	require.NoError(t, j.Run(), &j.output)
	return j.output.String()
}

func trainingLog(dir string) []byte {
	log, _ := os.ReadFile(filepath.Join(dir, "training", "log.jsonl"))
	return log
}

func stepLosses(t *testing.T, dir string) (losses []float64) {
	t.Helper()
	for line := range bytes.Lines(trainingLog(dir)) {
		var record struct {
			Event string
			Loss  float64
		}
		if require.NoError(t, json.Unmarshal(line, &record)); record.Event == "step" {
			losses = append(losses, record.Loss)
		}
	}
	return losses
}

func TestTwoRanksFollowTheLossesOfOne(t *testing.T) {
	args := toyTraining(t, "concat-2to2", "--steps=20", "--set=accumulate=4", "--set=checkpoints.every=8", "--set=valid.bleu=false", "-o")
	alone := t.TempDir()
	code, _, stderr := runArguments(t, "", append(args, alone)...)
	require.Zero(t, code, stderr)
	for _, launcher := range []string{"mpirun", "mpirun.mpich"} {
		t.Run(launcher, func(t *testing.T) {
			shared := t.TempDir()
			output := newJob(t, launcher, append(args, shared)...).succeed(t)
			assert.Contains(t, output, "among 2 ranks")
			assert.Equal(t, 1, strings.Count(output, "weights, at step"), output)
			assert.InEpsilonSlice(t, stepLosses(t, alone), stepLosses(t, shared), 1e-4)
		})
	}
}

func TestAKilledRankEndsTheJobWithAStateThatResumes(t *testing.T) {
	dir, unbroken := t.TempDir(), t.TempDir()
	args := toyTraining(t, "sentence", "--set=accumulate=2", "--set=optimizer.schedule=constant", "--set=optimizer.warmup=1", "--set=valid.bleu=false")
	j := newJob(t, "mpirun", append(args, "--steps=1000000", "--set=checkpoints.every=1000000", "-o", dir)...)
	require.NoError(t, j.Start())
	require.Eventually(t, func() bool { return bytes.Contains(trainingLog(dir), []byte(`"step":5,`)) }, 5*time.Minute, time.Millisecond)
	text, err := os.ReadFile(filepath.Join(j.pids, "1"))
	require.NoError(t, err)
	pid, _ := strconv.Atoi(string(text))
	follower, err := os.FindProcess(pid)
	require.NoError(t, err)
	require.NoError(t, follower.Kill())
	require.Error(t, j.Wait())

	taken := len(stepLosses(t, dir))
	args = append(args, fmt.Sprint("--steps=", taken+5), "-o")
	assert.Contains(t, newJob(t, "mpirun", append(args, dir)...).succeed(t), fmt.Sprint("resuming after step ", taken), &j.output)
	code, _, stderr := runArguments(t, "", append(args, unbroken)...)
	require.Zero(t, code, stderr)
	assert.InEpsilonSlice(t, stepLosses(t, unbroken), stepLosses(t, dir), 1e-3)
}

func TestRanksShareAFolderUnlessTheirCommandsDiffer(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	model, in, out := t.TempDir(), t.TempDir(), t.TempDir()
	code, _, stderr := runArguments(t, "", toyTraining(t, "sentence", "--steps=1", "--set=valid.bleu=false", "-o", model)...)
	require.Zero(t, code, stderr)
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		require.NoError(t, os.WriteFile(filepath.Join(in, name), []byte("It falls .\n"), 0o600))
	}
	args := []string{"translate", "--raw", "--beam=1", "--model", model, in, "-o"}
	assert.Contains(t, newJob(t, "mpirun", append(args, filepath.Join(out, "shared"))...).succeed(t), "among 2 ranks")
	newJob(t, "mpirun", append(args, filepath.Join(out, "own-RANK"))...).succeed(t)
	for _, folder := range []string{"shared", "own-0", "own-1"} {
		_, _, stderr = runArguments(t, "", append(args, filepath.Join(out, folder))...)
		assert.Contains(t, stderr, "skipped 3 of 3 files", folder)
	}
}

func TestEachFileGoesToOneRank(t *testing.T) {
	sizes := map[string]string{"a": "123456789", "b": "1234", "c": "123", "d": ""}
	inFolderWith(t, sizes)
	files := []fileTask{{source: "d"}, {source: "c"}, {source: "b"}, {source: "a"}}
	assert.Equal(t, files[3:], shareOf(files, 0, 2))
	assert.ElementsMatch(t, files[:3], shareOf(files, 1, 2))
	assert.Empty(t, shareOf(files, 4, 5))
}

func TestARankWithoutMPISaysWhatToDo(t *testing.T) {
	t.Setenv("SLURM_STEP_NUM_TASKS", "4")
	for _, c := range []struct {
		pmixRank, library, want string
		code                    int
	}{
		{"", "", "give srun --mpi=pmix", exitSuccess},
		{"0", filepath.Join(t.TempDir(), "libmpi.so"), "one of 4 ranks, but", exitFailure},
		{"0", "off", "", exitSuccess},
	} {
		t.Setenv("PMIX_RANK", c.pmixRank)
		t.Setenv(ranks.Variable, c.library)
		code, _, stderr := runArguments(t, "", "train", "sentence", "--show")
		assert.Equal(t, c.code, code)
		assert.Contains(t, stderr, c.want)
	}
}
