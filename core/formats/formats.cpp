#include "core/formats/formats.h"
