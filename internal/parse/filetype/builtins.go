package filetype

import "resident/internal/base/wordset"

// These are for [Type.Builtins]. Names of errors are left out, since it matters
// which ones a file raises and catches.
var (
	pythonBuiltins = wordset.Of(`None True False Any Optional Union List Dict Tuple Set Type Callable Iterable Iterator
		__future__ __name__ __main__ __init__ __file__ __class__`)
	goBuiltins   = wordset.Of(`int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128`)
	rustBuiltins = wordset.Of(`Self Some None Ok Err Option Result String Vec Box Clone Copy Debug Default Eq PartialEq Ord PartialOrd
		Hash Send Sync Sized From Into AsRef Fn FnMut FnOnce Iterator IntoIterator u128 i128 Vec::new String::new Box::new
		assert_eq fmt::Formatter fmt::Result fmt::Display fmt::Debug std::fmt std::fmt::Formatter std::fmt::Result std::fmt::Display
		std::fmt::Debug Default::default`)
	cBuiltins = wordset.Of(`NULL TRUE FALSE size_t __cplusplus __attribute__ __FILE__ __LINE__ __VA_ARGS__
		std::string std::vector std::move std::forward std::size_t`)
	javaBuiltins = wordset.Of(`String Object Integer Long Boolean Double Float Byte Short Character Void Class
		List Map Set ArrayList HashMap Override SuppressWarnings`)
	kotlinBuiltins     = wordset.Of(`String Int Long Boolean Double Float Byte Char Unit Any Nothing Array List Map Set Option Some None Seq`)
	csharpBuiltins     = wordset.Of(`System String Object Task List Dictionary IEnumerable Func Action`)
	swiftBuiltins      = wordset.Of(`String Int Bool Double Float Void Any Self Array Dictionary Optional Foundation`)
	ecmascriptBuiltins = wordset.Of(`Object Array String Number Boolean Function Promise Map Set Record Partial Readonly NaN Infinity`)
	sqlBuiltins        = wordset.Of(`ADD ALL ALTER AND AS ASC BEGIN BETWEEN BY CASE COLUMN CONSTRAINT CREATE DECLARE DEFAULT DELETE DESC DISTINCT
		DROP ELSE ELSIF END EXECUTE EXISTS FALSE FOR FOREIGN FROM FUNCTION GROUP HAVING IF IN INDEX INNER INSERT INTO IS JOIN KEY LANGUAGE
		LEFT LIKE LIMIT LOOP NOT NULL ON OR ORDER PRIMARY REFERENCES REPLACE RETURN RETURNS SELECT SET TABLE THEN TO TRUE UNION UNIQUE
		UPDATE USING VALUES WHEN WHERE WITH`)
)
