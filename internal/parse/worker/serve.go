package worker

import (
	"bufio"
	"io"
	"os"
	"sync/atomic"
	"time"

	"resident/internal/parse/filetype"
)

// childArgument makes any program that imports this package a parser child.
const childArgument = "--resident-parser-child"

// exitTime is the exit status of a child that passed its time limit.
const exitTime = 72

// watchEvery is how often a child compares its processor time with its limit.
const watchEvery = 100 * time.Millisecond

// A child is taken over before main, so that neither a test binary nor a program
// that imports package segment has anything to arrange.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		serve(bufio.NewReaderSize(os.Stdin, pipeBuffer), os.Stdout)
		os.Exit(0)
	}
}

// serve answers requests until the parent closes the pipe or dies.
func serve(in io.Reader, out io.Writer) {
	var deadline atomic.Int64 // in processor time
	deadline.Store(int64(baseTime + processorTime()))
	go func() {
		for range time.Tick(watchEvery) {
			if processorTime() > time.Duration(deadline.Load()) {
				os.Exit(exitTime)
			}
		}
	}()
	_, err := io.WriteString(out, greeting)
	for err == nil {
		j, language, text, readErr := readRequest(in)
		if readErr != nil {
			return
		}
		deadline.Store(int64(processorTime() + timeLimit(len(text))))
		g := filetype.Named(language).Grammar
		if j == treeJob {
			err = writeTree(out, g, text)
			continue
		}
		parse := g.Outline
		if j == leavesJob {
			parse = g.Leaves
		}
		err = writeOutline(out, parse(text, memoryLimit(len(text))))
	}
}
