package format

// The sections of an overview. Their lines are:
//
//	KIND: PATH ... [(N more)]
//	FOLDER/ FILES TOKENS .EXT ... [-> FOLDER/(N) ...] ["PURPOSE"]
//	PATH:A-B USERS SIGNATURE
const (
	GuideHead      = "## Overview: main files"
	LayoutHead     = "## Overview: folders. Files and tokens, less listed subfolders; -> what it imports most (from how many files); its own description"
	SignaturesHead = "## Overview: most used types and functions. Ref, files seen to use it, signature"

	// Ellipsis ends a signature that is cut short.
	Ellipsis = " …"
)

// The section on an exemplar. A line with ExemplarLabel opens each one, and the others list its files:
//
//	Model: "NAME" is in the text or path of N files. ...
//	LABEL: PATH | PATH:A-B | FOLDER/ (N) ...
const (
	ExemplarHead = "## The model, in any case, with any separators, and within compounds"

	ExemplarLabel  = "Model"
	SpellingsLabel = "Spelled"
	AllShownLabel  = "Every line shown"
	NotShownLabel  = "Lines not shown"
	InSkippedLabel = "In skipped files, which page_original reads"
	InPathLabel    = "Only in the path"
	EmbeddedLabel  = "Only inside longer words"
	CountedLabel   = "No room to name, so counted by folder"
)
