package ranks

import (
	"context"
	"os"
	"slices"
	"strconv"

	"github.com/rs/zerolog"
	"golang.org/x/term"
)

// Variable names the environment variable that holds the path of the MPI library, or "off".
const Variable = "DOCMT_MPI"

const off = "off"

// Intel MPI, MVAPICH and Cray MPICH share MPICH's binary interface.
var (
	openMPILibraries = []string{"libmpi.so.40"}
	mpichLibraries   = []string{"libmpich.so.12", "libmpi.so.12", "libmpi_cray.so.12"}
)

// launch is how the process was started.
type launch struct {
	size int
	// libraries are those that may go with the launcher, the likeliest first.
	libraries []string
}

// findLaunch looks for srun last, since mpirun itself uses it inside an allocation.
func findLaunch(ctx context.Context) launch {
	number := func(name string) int {
		n, _ := strconv.Atoi(os.Getenv(name))
		return n
	}
	var found launch
	switch tasks := number("SLURM_STEP_NUM_TASKS"); {
	case os.Getenv(Variable) == off:
	case term.IsTerminal(int(os.Stdin.Fd())): // a shell from srun --pty, whose other tasks run nothing
	case number("OMPI_COMM_WORLD_SIZE") > 0:
		found = launch{number("OMPI_COMM_WORLD_SIZE"), openMPILibraries}
	case number("PMI_SIZE") > 0:
		found = launch{number("PMI_SIZE"), slices.Concat(mpichLibraries, openMPILibraries)}
	case os.Getenv("PMIX_RANK") != "":
		found = launch{tasks, slices.Concat(openMPILibraries, mpichLibraries)}
	case tasks > 1:
		zerolog.Ctx(ctx).Warn().Msgf("this task works alone: to share the work of %d, give srun --mpi=pmix or --mpi=pmi2", tasks)
	}
	if chosen := os.Getenv(Variable); chosen != "" {
		found.libraries = []string{chosen}
	}
	return found
}
