package judge

import "context"
import "resident/segment"
import "time"

type Compressed struct {
	Start int
	End   int
	Body  string
}

const CutOff Outcome = 5
const DefaultLimit = 32
const Dropped Outcome = 2

type Embedded struct {
}

func (Embedded) Name() string
func (Embedded) Judge(ctx context.Context, req Request) (Ruling, error)

const Empty Outcome = 6
const EverySegment = -1
const Failed Outcome = 0

type File struct {
	Path     string
	Segments []segment.Segment
}

const InventedAtoms Outcome = 7

type Judge interface {
	Judge(ctx context.Context, req Request) (Ruling, error)
	Name() string
}

const Kept Outcome = 1

type ModelConfig struct {
	Kind        string
	URL         string
	Model       string
	Key         string
	PromptDir   string
	Limit       int
	Window      int
	Concurrency int
	CacheDir    string
	Timeout     time.Duration
}

func NewFile(path string, segments []segment.Segment) *File
func NewModel(config ModelConfig) (Judge, error)

const NoGain Outcome = 3

type Outcome uint8

func (Outcome) String() string
func (Outcome) IsFailure() bool

type Passage struct {
	Start int
	End   int
	Score float64
}

const PassedThrough Outcome = 4
const RateLimited Outcome = 10

type Request struct {
	Intent   string
	Files    []*File
	Progress func(done int, total int)
}
type Ruling struct {
	Verdicts        [][]Verdict
	IntentShortened bool
}

const TooLarge Outcome = 8
const Transport Outcome = 11
const Unauthorised Outcome = 9

type Verdict struct {
	Outcome    Outcome
	Prior      Outcome
	Score      float64
	Passages   []Passage
	Why        string
	Compressed *Compressed
}

func (Verdict) Relevant() bool
