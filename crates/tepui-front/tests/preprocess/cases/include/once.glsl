#pragma once
float once;
