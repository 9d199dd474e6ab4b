package symbol

import (
	"resident/internal/base/wordset"
	"resident/internal/project/imports"
)

// What the resolver knows of the standard libraries, which are never in the tree.
var (
	// goGeneric lists the packages whose functions can hand back the caller's own types.
	goGeneric = wordset.Of("slices maps cmp iter errors unique weak reflect sync/atomic math/rand/v2")
	// goConcrete lists the packages whose own types and functions give no interface with methods but error.
	goConcrete = wordset.Of(`os os/exec time sync bytes strings bufio regexp strconv math/big net/url net/netip net/http/httptest
		compress/gzip archive/tar archive/zip encoding/csv text/tabwriter text/template html/template container/list log testing`)
	// goAbstract lists the types and functions of those packages that do.
	goAbstract = wordset.Of("FileInfo DirEntry Signal Locker Writer Stat Lstat ReadDir DirFS TB")
	// goInterfaceMethods lists the methods of the standard interfaces, from the api folder of Go 1.26.
	// Of those in go/*, reflect, debug, syscall and testing it has only the few that programs implement.
	goInterfaceMethods = wordset.Of(`Accept Add Addr AppendBinary AppendText AppendUint16 AppendUint32 AppendUint64 At Begin BeginTx BlockSize Bounds Bytes
		CheckNamedValue Cleanup Clone Close CloseNotify ColorIndexAt ColorModel ColumnConverter ColumnTypeDatabaseTypeName
		ColumnTypeLength ColumnTypeNullable ColumnTypePrecisionScale ColumnTypeScanType Columns Commit Connect Convert ConvertValue
		Cookies Copy CryptBlocks Curve Deadline Decapsulate Decrypt DeriveKeyPair Done Double Draw Driver ECDH Enabled Encapsulate
		Encapsulator Encrypt End Err Error Errorf Exec ExecContext Fatalf Flag Flush Format Generate GenerateKey Get Glob Gname
		GoString GobDecode GobEncode Handle HasNextResultSet HashFunc Header Helper Hijack ID Import Info Int63 IsDir IsOnCurve
		IsValid KEM LastInsertId Len Less Level LocalAddr Lock LogValue Logf Lstat MarshalBinary MarshalJSON MarshalText MarshalXML
		MarshalXMLAttr ModTime Mode Name Network NewPrivateKey NewPublicKey Next NextResultSet NonceSize NumInput Open OpenConnector
		Overhead Params Ping Pop Pos Position Precision Prepare PrepareContext Public PublicKey PublicSuffix Push Put PutUint16
		PutUint32 PutUint64 Quantize Query QueryContext RGBA RGBA64At Read ReadAt ReadByte ReadDir ReadFile ReadFrom ReadLink
		ReadRequestBody ReadRequestHeader ReadResponseBody ReadResponseHeader ReadRune Readdir RemoteAddr Reset ResetSession Rollback
		RoundTrip RowsAffected RuntimeError ScalarBaseMult ScalarMult Scan Seal Seed Seek ServeHTTP Set SetCookies SetDeadline
		SetRGBA64 SetReadDeadline SetWriteDeadline Sign SignMessage Signal Size SkipSpace Start Stat String Sub Sum Sum32 Sum64 Swap
		Sys Temporary Timeout Token Type Uint16 Uint32 Uint64 Uname Unlock UnmarshalBinary UnmarshalJSON UnmarshalText UnmarshalXML
		UnmarshalXMLAttr UnreadByte UnreadRune Value Visit Width WithAttrs WithGroup Write WriteAt WriteByte WriteHeader WriteRequest
		WriteResponse WriteString WriteTo XORKeyStream`)

	// reactComponents lists the types of a function whose parameter is of their type argument.
	reactComponents = wordset.Of("FC FunctionComponent ComponentType")
	// pythonSetters lists the standard functions whose named arguments can be the fields of a class.
	pythonSetters = wordset.Of("dict replace partial SimpleNamespace Namespace Mock MagicMock AsyncMock create_autospec")

	// narrowBases lists the common bases in Java and C# that have no members but narrowMembers.
	narrowBases = wordset.Of(`Serializable Parcelable Cloneable Closeable AutoCloseable Flushable Comparable Iterable Runnable
		IDisposable IAsyncDisposable IEquatable IComparable ICloneable`)
	narrowMembers = wordset.Of(`clone close flush compareTo iterator spliterator forEach run describeContents writeToParcel
		Dispose DisposeAsync Equals CompareTo Clone`)
)

// mayBeGoInterface reports whether a value from outside the tree may be of an interface with a method.
func mayBeGoInterface(v value, method string) bool {
	switch {
	case !imports.IsStandardGo(v.from):
		return isCapitalized(method)
	case method == "Error" || v.from == "error":
		return method == "Error" && v.from != "testing"
	}
	return goInterfaceMethods.Has(method) && (v.name == "" || !goConcrete.Has(v.from) || goAbstract.Has(v.name))
}
