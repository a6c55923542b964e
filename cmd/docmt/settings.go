package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cast"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"docmt/corpus"
	"docmt/internal/spelling"
	"docmt/models/catalog"
)

const (
	configFlag     = "config"
	variablePrefix = "DOCMT_"
	// exclusiveGroups is where cobra records MarkFlagsMutuallyExclusive on a flag.
	exclusiveGroups = "cobra_annotation_mutually_exclusive"
)

// A settingSource returns the value that it has for a flag, or nil, and a name for messages.
type settingSource func(flag string) (value any, origin string)

// applySettings fills the flags that the command line left unset:
// from DOCMT_* variables first, then from the config file.
func applySettings(cmd *cobra.Command) error {
	defer unsetIdleSwitches(cmd.Flags())
	if err := checkVariables(cmd.Root()); err != nil {
		return err
	}
	if err := fillFlags(cmd.Flags(), fromVariables); err != nil {
		return err
	}
	path := configPath(cmd)
	if path == "" {
		return nil
	}
	config, err := readConfig(path, configKeys(cmd.Root()))
	if err != nil {
		return fmt.Errorf("config file %s: %w", path, err)
	}
	// The command's own section goes first, and the top of the file last.
	for scope := cmd; scope != nil; scope = scope.Parent() {
		if err := fillFlags(cmd.Flags(), fromConfig(config, section(scope))); err != nil {
			return err
		}
	}
	return nil
}

func fillFlags(flags *pflag.FlagSet, source settingSource) error {
	open := slices.DeleteFunc(settable(flags), func(flag *pflag.Flag) bool { return isDecided(flags, flag) })
	for _, flag := range open {
		if value, origin := source(flag.Name); value != nil {
			if err := setFlag(flags, flag, value); err != nil {
				return fmt.Errorf("%s: %w", origin, err)
			}
		}
	}
	return nil
}

// isDecided reports whether a stronger source has set flag, or a flag that rules it out.
func isDecided(flags *pflag.FlagSet, flag *pflag.Flag) bool {
	rivals := strings.Fields(strings.Join(flag.Annotations[exclusiveGroups], " "))
	return flag.Changed || slices.ContainsFunc(rivals, flags.Changed)
}

// unsetIdleSwitches keeps a line such as "quiet: false" from counting as a clash with verbose.
func unsetIdleSwitches(flags *pflag.FlagSet) {
	flags.Visit(func(flag *pflag.Flag) {
		if flag.DefValue == "false" && flag.Value.String() == "false" {
			flag.Changed = false
		}
	})
}

func setFlag(flags *pflag.FlagSet, flag *pflag.Flag, value any) error {
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	} else if _, repeatable := flag.Value.(pflag.SliceValue); !repeatable {
		return fmt.Errorf("--%s takes one value, not a list", flag.Name)
	}
	for _, value := range values {
		text, err := cast.ToStringE(value)
		if err != nil {
			return err
		}
		if err := flags.Set(flag.Name, text); err != nil {
			return err
		}
	}
	return nil
}

// settable lists the flags that are settings, which cobra's --help and --version are not.
func settable(flags *pflag.FlagSet) []*pflag.Flag {
	var list []*pflag.Flag
	flags.VisitAll(func(flag *pflag.Flag) {
		if _, builtIn := flag.Annotations[cobra.FlagSetByCobraAnnotation]; !builtIn {
			list = append(list, flag)
		}
	})
	return list
}

// flagNames lists the settings that cmd or any command below it takes.
func flagNames(cmd *cobra.Command) []string {
	var names []string
	for _, flag := range slices.Concat(settable(cmd.LocalFlags()), settable(cmd.InheritedFlags())) {
		names = append(names, flag.Name)
	}
	for _, sub := range cmd.Commands() {
		names = append(names, flagNames(sub)...)
	}
	return names
}

func variableName(flag string) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func fromVariables(flag string) (value any, origin string) {
	name := variableName(flag)
	if text := os.Getenv(name); text != "" {
		return text, name
	}
	return nil, name
}

// checkVariables refuses a DOCMT_* variable that looks like a slip for a setting. Others pass:
// they may be a script's own, or the DOCMT_SERVICE_HOST that Kubernetes adds unasked.
func checkVariables(root *cobra.Command) error {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, variablePrefix) {
			continue
		}
		known := []string{catalog.CacheVariable}
		for _, flag := range flagNames(root) {
			known = append(known, variableName(flag))
		}
		slipEdits := min(2, (len(name)-len(variablePrefix))/2)
		if meant, edits := spelling.Nearest(name, known); edits > 0 && edits <= slipEdits {
			return fmt.Errorf("unknown variable %s; the nearest is %s", name, meant)
		}
	}
	return nil
}

// configPath returns the file that --config names, or else the user's own if there is one.
func configPath(cmd *cobra.Command) string {
	if flag := cmd.Flag(configFlag); flag.Changed {
		return flag.Value.String()
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	path := filepath.Join(dir, "docmt", "config.yaml")
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// readConfig reads a file of settings that may hold only the known keys.
func readConfig(path string, known []string) (*viper.Viper, error) {
	text, err := corpus.OpenText(path, "")
	if err != nil {
		return nil, err
	}
	defer text.Close()
	config := viper.New()
	config.SetConfigFile(path)
	if !slices.Contains([]string{".toml", ".json"}, filepath.Ext(path)) {
		config.SetConfigType("yaml")
	}
	if err := config.ReadConfig(text); err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(slices.Values(config.AllKeys())) {
		if config.IsSet(key) && !slices.Contains(known, key) {
			meant, _ := spelling.Nearest(key, known)
			return nil, fmt.Errorf("unknown key %q; the nearest is %q", key, meant)
		}
	}
	return config, nil
}

// configKeys lists the keys allowed in cmd's section and in the sections below it.
func configKeys(cmd *cobra.Command) []string {
	var keys []string
	for _, name := range flagNames(cmd) {
		if name != configFlag {
			keys = append(keys, section(cmd)+name)
		}
	}
	for _, sub := range cmd.Commands() {
		keys = append(keys, configKeys(sub)...)
	}
	return keys
}

// section is the prefix of cmd's keys: "eval.suite." for docmt eval suite, and "" for the root.
func section(cmd *cobra.Command) string {
	if !cmd.HasParent() {
		return ""
	}
	return section(cmd.Parent()) + cmd.Name() + "."
}

func fromConfig(config *viper.Viper, section string) settingSource {
	return func(flag string) (any, string) {
		value := config.Get(section + flag)
		if _, isSection := value.(map[string]any); isSection {
			value = nil // a command may share its name with a flag
		}
		return value, fmt.Sprintf("config file %s: %s%s", config.ConfigFileUsed(), section, flag)
	}
}
