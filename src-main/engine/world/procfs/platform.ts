/** The kernel and the processor that every host has. */
export const KERNEL_RELEASE = '6.1.0-37-amd64';
export const KERNEL_VERSION = '#1 SMP PREEMPT_DYNAMIC Debian 6.1.140-1 (2025-05-22)';
export const SWAP_DEVICE = '/dev/sda3';

export const PROCESSOR = {
  vendor: 'GenuineIntel',
  name: 'Intel Xeon Processor (Cascadelake)',
  family: 6,
  model: 85,
  stepping: 6,
  megahertz: 2500,
  addressSizes: '46 bits physical, 48 bits virtual',
  flags: 'fpu tsc msr pae cx8 apic cmov mmx fxsr sse sse2 ht syscall nx lm ssse3 sse4_1 sse4_2 aes avx hypervisor avx2',
} as const;
