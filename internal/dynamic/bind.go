//go:build linux

package dynamic

import "github.com/ebitengine/purego"

// Bind points each Go function at the library's function of that name.
func Bind(library uintptr, functions map[string]any) error {
	for name, function := range functions {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return err
		}
		purego.RegisterFunc(function, address)
	}
	return nil
}
