//go:build !linux

package netio

var createScratch = createNamed
