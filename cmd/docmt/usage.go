package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"docmt/internal/spelling"
)

// wrongUsageError marks an error as the caller's mistake, which exits with code 2.
type wrongUsageError struct{ error }

func (e wrongUsageError) Unwrap() error { return e.error }

// usageError is fmt.Errorf for mistakes in the command line or the settings.
func usageError(format string, args ...any) error {
	return asUsageError(fmt.Errorf(format, args...))
}

func asUsageError(err error) error {
	if err == nil {
		return nil
	}
	return wrongUsageError{err}
}

// markUsageErrors makes cobra's own complaints about cmd and its subcommands usage errors.
func markUsageErrors(cmd *cobra.Command) {
	cmd.SetFlagErrorFunc(explainFlagError)
	if !cmd.Runnable() {
		// Left alone, cobra answers a mistyped subcommand with help and success.
		cmd.Args = rejectUnknownSubcommand
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if validate := cmd.Args; validate != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return asUsageError(validate(cmd, args)) }
	}
	for _, sub := range cmd.Commands() {
		markUsageErrors(sub)
	}
}

// explainFlagError blames a mistyped subcommand, if there is one, and not the flags meant for it.
func explainFlagError(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() {
		err = cmp.Or(cmd.ValidateArgs(cmd.Flags().Args()), err)
	}
	return asUsageError(err)
}

func rejectUnknownSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	name, _ := spelling.Nearest(args[0], names)
	return fmt.Errorf("unknown command %q; the nearest is %q", args[0], name)
}
