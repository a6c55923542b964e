//go:build !linux || nompi

package ranks

import "errors"

func connect([]string) (*Group, error) {
	return nil, errors.New("only Linux builds without the tag nompi can load MPI")
}

func allowedCores() string { return "" }
