#!/usr/bin/perl
# Sums one whole checkpoint, such as a record of `queens merge --output`, without queens. It follows
# the rules of docs/checkpoint-format.md.
use strict; use Math::BigInt; use Compress::Zlib 'crc32';
my ($header, %field, %value);
while (<>) { s/\r//g; last if /^checksum /; $header .= $_; $field{$1} = $2 if /^(\S+) (.*)/ }
while (<>) {
    my ($unit, $value, $checksum) = split;
    next if $checksum ne sprintf '%08x', crc32("$header$unit $value");
    die "unit $unit has two values\n" if ($value{$unit} //= $value) ne $value;
}
die "this is no checkpoint\n" unless $field{divisor};
die "units are missing\n" if grep { !exists $value{$_} } 0 .. $field{units} - 1;
my $sum = Math::BigInt->new(0); $sum += $value{$_} for 0 .. $field{units} - 1;
die "the sum is no multiple of the divisor\n" if $sum % $field{divisor};
print $sum / $field{divisor}, "\n";
