package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/internal/ranks"
)

// sharedAmongRanks has the ranks that mpirun or srun starts run a command together.
func sharedAmongRanks(cmd *cobra.Command) *cobra.Command {
	work := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return amongRanks(cmd, func(*ranks.Group) error { return work(cmd, args) })
	}
	return cmd
}

// amongRanks runs work in the group of the processes that have this one's command line. Only the
// first of them prints results and progress.
func amongRanks(cmd *cobra.Command, work func(*ranks.Group) error) error {
	ctx := cmd.Context()
	dir, _ := os.Getwd() // without one, no relative path opens either
	group, err := ranks.Join(ctx, fmt.Sprintf("%q %q", dir, os.Args[1:]))
	if err != nil {
		return err
	}
	if group == nil {
		return work(nil)
	}
	if threads := cmd.Flag("threads").Value; threads.String() == "0" {
		if err := threads.Set(strconv.Itoa(max(runtime.GOMAXPROCS(0)/group.Sharers(), 1))); err != nil {
			return err
		}
	}
	if log := zerolog.Ctx(ctx); group.Leads() {
		log.Info().Msgf("sharing the work among %d ranks; threads on this one: %s", group.Size(), cmd.Flag("threads").Value)
	} else {
		ctx = log.Level(zerolog.WarnLevel).With().Int("rank", group.Rank()).Logger().WithContext(ctx)
		cmd.SetOut(io.Discard)
	}
	cmd.SetContext(group.WithContext(ctx))
	if err := work(group); err != nil {
		return err
	}
	group.Leave()
	return nil
}

// shareFiles gives each rank a part of the files that go into a folder.
func shareFiles(cmd *cobra.Command, files []fileTask, translate func([]fileTask) error) error {
	if !files[0].inFolder {
		return translate(files)
	}
	return amongRanks(cmd, func(group *ranks.Group) (err error) {
		if own := shareOf(files, group.Rank(), group.Size()); len(own) > 0 {
			err = translate(own)
		}
		// To exit over one bad file would end the ranks that are still at work.
		return errors.Join(err, group.Meet(cmd.Context()))
	})
}

// shareOf deals the files out, the largest first, each to the rank that has the fewest bytes.
func shareOf(files []fileTask, rank, size int) []fileTask {
	if size == 1 {
		return files
	}
	bytes := map[string]int64{}
	for _, file := range files {
		if info, err := os.Stat(file.source); err == nil {
			bytes[file.source] = info.Size()
		}
	}
	var own []fileTask
	loads := make([]int64, size)
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b fileTask) int { return cmp.Compare(bytes[b.source], bytes[a.source]) }) {
		lightest := slices.Index(loads, slices.Min(loads))
		if loads[lightest] += bytes[file.source] + 1; lightest == rank {
			own = append(own, file)
		}
	}
	return own
}
