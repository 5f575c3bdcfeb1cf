/* Hands the variable LINE to cmd.exe as it is. Wine would quote the words of a command line again.
 */
#include <stdlib.h>

int main(void) {
    return _wsystem(_wgetenv(L"LINE"));
}
