// The predeclared types, and what carries a type through the standard library. A name such as slices_Clone stands for
// the member Clone of the package slices.
package builtin

type bool struct{}
type string struct {
	__key__, __each__, __index__ int
}
type int struct{ __key__ int }
type float64 struct{}
type error interface{ Error() string }

type __slice__[T any] struct {
	__key__             int
	__each__, __index__ T
}
type __map__[K any, V any] struct {
	__key__             K
	__each__, __index__ V
}
type __chan__[T any] struct{ __key__, __each__ T }

func len(value any) int
func cap(value any) int
func min[T any](values ...T) T
func max[T any](values ...T) T

type iter_Seq[T any] struct{ __key__ T }
type iter_Seq2[K any, V any] struct {
	__key__  K
	__each__ V
}

func slices_Clone[S any](items S) S
func slices_Compact[S any](items S) S
func slices_Concat[S any](items ...S) S
func slices_Delete[S any](items S, from, to int) S
func slices_DeleteFunc[S any](items S, test any) S
func slices_Insert[S any](items S, at int, added ...any) S
func slices_MaxFunc[T any](items []T, compare any) T
func slices_MinFunc[T any](items []T, compare any) T
func slices_Values[T any](items []T) iter_Seq[T]
func slices_All[T any](items []T) iter_Seq2[int, T]
func slices_Backward[T any](items []T) iter_Seq2[int, T]
func slices_Collect[T any](items iter_Seq[T]) []T
func slices_SortedFunc[T any](items iter_Seq[T], compare any) []T
func maps_Clone[M any](table M) M
func maps_Keys[K any, V any](table map[K]V) iter_Seq[K]
func maps_Values[K any, V any](table map[K]V) iter_Seq[V]
func maps_All[K any, V any](table map[K]V) iter_Seq2[K, V]
func cmp_Or[T any](values ...T) T
func sync_OnceValue[F any](compute F) F
func sync_OnceValues[F any](compute F) F

type atomic_Pointer[T any] interface {
	Load() T
	Swap(value T) T
}

func errors_New(text string) error
func fmt_Errorf(format string, values ...any) error
func fmt_Sprintf(format string, values ...any) string

// The interfaces that a project's types most often implement.

type fmt_Stringer interface{ String() string }
type io_Reader interface{ Read(p []byte) (int, error) }
type io_Writer interface{ Write(p []byte) (int, error) }
type io_Closer interface{ Close() error }
type io_ReadCloser interface {
	io_Reader
	io_Closer
}
type io_WriteCloser interface {
	io_Writer
	io_Closer
}
type http_Handler interface{ ServeHTTP(w, r any) }
type http_RoundTripper interface{ RoundTrip(r any) (http.Response, error) }
type http_Flusher interface{ Flush() }
type http_ResponseWriter interface {
	Header() http.Header
	Write(p []byte) (int, error)
	WriteHeader(status int)
}
