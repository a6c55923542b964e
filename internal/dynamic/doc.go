// Package dynamic calls into C libraries that are loaded at run time.
package dynamic
