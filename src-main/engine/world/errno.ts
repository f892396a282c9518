const MESSAGES = {
  EACCES: 'Permission denied',
  EADDRINUSE: 'Address already in use',
  EADDRNOTAVAIL: 'Cannot assign requested address',
  EAGAIN: 'Resource temporarily unavailable',
  EBADF: 'Bad file descriptor',
  EBUSY: 'Device or resource busy',
  EEXIST: 'File exists',
  EINVAL: 'Invalid argument',
  EISDIR: 'Is a directory',
  ELOOP: 'Too many levels of symbolic links',
  ENAMETOOLONG: 'File name too long',
  ENOENT: 'No such file or directory',
  ENOSPC: 'No space left on device',
  ENOTDIR: 'Not a directory',
  ENOTEMPTY: 'Directory not empty',
  ENXIO: 'No such device or address',
  EPERM: 'Operation not permitted',
  EROFS: 'Read-only file system',
  ESRCH: 'No such process',
  EXDEV: 'Invalid cross-device link',
} as const;

export type Errno = keyof typeof MESSAGES;

/** A failed system call. Its message is what `strerror` gives. */
export class SystemError extends Error {
  readonly code: Errno;

  constructor(code: Errno) {
    super(MESSAGES[code]);
    this.code = code;
  }
}

/** Makes a system call, and gives its failure as a value. */
export function attempt<Value>(call: () => Value): Value | SystemError {
  try {
    return call();
  } catch (error) {
    if (error instanceof SystemError) return error;
    throw error;
  }
}
