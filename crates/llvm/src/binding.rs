//! The few functions of LLVM's C interface that apus calls.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::path::Path;
use std::{ptr, slice};

use libloading::Library;

use crate::locate::OLDEST_VERSION;
use crate::{CPU, TRIPLE};

type Handle = *mut c_void;
type Message = *mut c_char;

const STATIC_RELOCATION: c_int = 1;
const DEFAULT_CODE_MODEL: c_int = 0;
const OBJECT_FILE: c_int = 1;
const RETURN_STATUS: c_int = 2;

/// LLVM's command-line options, each with the first version that has it.
const OPTIONS: &[(u32, &CStr)] = &[
    // Otherwise the parser runs the verifier too, and aborts the process if it fails.
    (17, c"-disable-auto-upgrade-debug-info"),
    // Otherwise selects on loaded values turn into branches, which sorting and searching mispredict.
    (OLDEST_VERSION, c"-x86-cmov-converter=false"),
    // Otherwise strength reduction rewrites loops even where it finds that costlier, and outer loops spill counters.
    (19, c"-lsr-drop-solution"),
];

macro_rules! api {
    ($($field:ident = $symbol:ident($($param:ty),*) $(-> $result:ty)?;)*) => {
        pub(crate) struct Api {
            $($field: unsafe extern "C" fn($($param),*) $(-> $result)?,)*
            library: Library,
        }

        impl Api {
            /// # Safety
            /// `library` is LLVM, so that these names have these signatures.
            unsafe fn bind(library: Library) -> Result<Self, libloading::Error> {
                // SAFETY: the caller vouches for the signatures, and the pointers are kept beside the library.
                unsafe { Ok(Api { $($field: *library.get(stringify!($symbol).as_bytes())?,)* library }) }
            }
        }
    };
}

api! {
    initialize_target_info = LLVMInitializeX86TargetInfo();
    initialize_target = LLVMInitializeX86Target();
    initialize_machine_code = LLVMInitializeX86TargetMC();
    initialize_printer = LLVMInitializeX86AsmPrinter();
    parse_options = LLVMParseCommandLineOptions(c_int, *const *const c_char, *const c_char);
    create_context = LLVMContextCreate() -> Handle;
    dispose_context = LLVMContextDispose(Handle);
    create_buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(*const c_char, usize, *const c_char) -> Handle;
    buffer_start = LLVMGetBufferStart(Handle) -> *const u8;
    buffer_size = LLVMGetBufferSize(Handle) -> usize;
    dispose_buffer = LLVMDisposeMemoryBuffer(Handle);
    parse = LLVMParseIRInContext(Handle, Handle, *mut Handle, *mut Message) -> c_int;
    verify = LLVMVerifyModule(Handle, c_int, *mut Message) -> c_int;
    print = LLVMPrintModuleToString(Handle) -> Message;
    dispose_message = LLVMDisposeMessage(Message);
    target_for_triple = LLVMGetTargetFromTriple(*const c_char, *mut Handle, *mut Message) -> c_int;
    create_machine =
        LLVMCreateTargetMachine(Handle, *const c_char, *const c_char, *const c_char, c_int, c_int, c_int) -> Handle;
    dispose_machine = LLVMDisposeTargetMachine(Handle);
    create_data_layout = LLVMCreateTargetDataLayout(Handle) -> Handle;
    set_data_layout = LLVMSetModuleDataLayout(Handle, Handle);
    dispose_data_layout = LLVMDisposeTargetData(Handle);
    emit = LLVMTargetMachineEmitToMemoryBuffer(Handle, Handle, c_int, *mut Message, *mut Handle) -> c_int;
    create_options = LLVMCreatePassBuilderOptions() -> Handle;
    vectorize_loops = LLVMPassBuilderOptionsSetLoopVectorization(Handle, c_int);
    vectorize_straight_code = LLVMPassBuilderOptionsSetSLPVectorization(Handle, c_int);
    merge_functions = LLVMPassBuilderOptionsSetMergeFunctions(Handle, c_int);
    dispose_options = LLVMDisposePassBuilderOptions(Handle);
    run_passes = LLVMRunPasses(Handle, *const c_char, Handle, Handle) -> Handle;
    error_message = LLVMGetErrorMessage(Handle) -> Message;
    dispose_error_message = LLVMDisposeErrorMessage(Message);
}

impl Api {
    /// Call this at most once with success: LLVM's initialization is not safe between threads.
    pub(crate) fn load(path: &Path) -> Result<Self, String> {
        // SAFETY: the path is the user's choice of LLVM or has LLVM's file name, and only LLVM has these symbols.
        let api = unsafe { Library::new(path).and_then(|library| Api::bind(library)) };
        let api = api.map_err(|error| error.to_string())?;
        // SAFETY: the symbol is only looked up. It came with opaque pointers, before `LLVMGetVersion` did.
        if unsafe { api.library.get::<Handle>(b"LLVMPointerTypeInContext") }.is_err() {
            return Err(format!("it is older than version {OLDEST_VERSION}"));
        }
        // SAFETY: these take nothing, and the list of options has the length that is passed with it.
        unsafe {
            (api.initialize_target_info)();
            (api.initialize_target)();
            (api.initialize_machine_code)();
            (api.initialize_printer)();
            let version = api.major_version().unwrap_or(OLDEST_VERSION);
            let known =
                OPTIONS.iter().filter(|(since, _)| *since <= version).map(|(_, option)| option.as_ptr());
            let options: Vec<*const c_char> = [c"apus".as_ptr()].into_iter().chain(known).collect();
            (api.parse_options)(options.len() as c_int, options.as_ptr(), ptr::null());
        }
        Ok(api)
    }

    /// `None` before version 16.
    fn major_version(&self) -> Option<u32> {
        type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
        let (mut major, mut minor, mut patch) = (0, 0, 0);
        // SAFETY: that is the function's signature, and it writes one integer through each pointer.
        unsafe {
            self.library.get::<GetVersion>(b"LLVMGetVersion").ok()?(&mut major, &mut minor, &mut patch)
        };
        Some(major)
    }

    /// # Safety
    /// `message` is null or a string that LLVM gave away and that `dispose` frees.
    unsafe fn take(message: Message, dispose: unsafe extern "C" fn(Message)) -> String {
        if message.is_null() {
            return String::new();
        }
        // SAFETY: by the contract above. The text is copied before it is freed.
        unsafe {
            let text = CStr::from_ptr(message).to_string_lossy().into_owned();
            dispose(message);
            text
        }
    }

    /// Runs a call that reports failure with a nonzero status and a message.
    ///
    /// # Safety
    /// `call` leaves its argument null or sets it to a string for `LLVMDisposeMessage`.
    unsafe fn check(&self, call: impl FnOnce(*mut Message) -> c_int) -> Result<(), String> {
        let mut message = ptr::null_mut();
        let status = call(&mut message);
        // SAFETY: by the contract above.
        let message = unsafe { Api::take(message, self.dispose_message) };
        if status == 0 { Ok(()) } else { Err(message) }
    }
}

/// The values are LLVM's code generation levels.
#[derive(Clone, Copy)]
pub(crate) enum CodeGeneration {
    Quick = 0,
    Optimized = 2,
}

/// One module in a context of its own. The handles are valid until the session is dropped.
pub(crate) struct Session {
    api: &'static Api,
    machine: Handle,
    context: Handle,
    module: Handle,
}

impl Session {
    /// Parses and verifies `text`.
    pub(crate) fn parse(api: &'static Api, text: &str, generation: CodeGeneration) -> Result<Self, String> {
        let [triple, cpu] = [TRIPLE, CPU].map(|name| CString::new(name).unwrap_or_default());
        // SAFETY: each handle comes from the call that makes that kind of object, and is used only once that
        // call has succeeded. The parser takes over the buffer, and the context owns the module.
        unsafe {
            let mut target = ptr::null_mut();
            api.check(|message| (api.target_for_triple)(triple.as_ptr(), &mut target, message))?;
            let machine = (api.create_machine)(
                target,
                triple.as_ptr(),
                cpu.as_ptr(),
                c"".as_ptr(),
                generation as c_int,
                STATIC_RELOCATION,
                DEFAULT_CODE_MODEL,
            );
            let mut session =
                Session { api, machine, context: (api.create_context)(), module: ptr::null_mut() };
            let buffer = (api.create_buffer)(text.as_ptr().cast(), text.len(), c"program".as_ptr());
            api.check(|message| (api.parse)(session.context, buffer, &mut session.module, message))?;
            api.check(|message| (api.verify)(session.module, RETURN_STATUS, message))?;
            let layout = (api.create_data_layout)(machine);
            (api.set_data_layout)(session.module, layout);
            (api.dispose_data_layout)(layout);
            Ok(session)
        }
    }

    /// Runs a pipeline in the syntax of `opt -passes`.
    pub(crate) fn run_passes(&self, passes: &CStr) -> Result<(), String> {
        let api = self.api;
        // SAFETY: the session's handles are valid, and the options outlive the run.
        unsafe {
            let options = (api.create_options)();
            for enable in [api.vectorize_loops, api.vectorize_straight_code, api.merge_functions] {
                enable(options, 1);
            }
            let error = (api.run_passes)(self.module, passes.as_ptr(), self.machine, options);
            (api.dispose_options)(options);
            if error.is_null() {
                Ok(())
            } else {
                Err(Api::take((api.error_message)(error), api.dispose_error_message))
            }
        }
    }

    pub(crate) fn text(&self) -> String {
        // SAFETY: the module is valid, and the caller owns the string that printing gives.
        unsafe { Api::take((self.api.print)(self.module), self.api.dispose_message) }
    }

    pub(crate) fn object_file(&self) -> Result<Vec<u8>, String> {
        let api = self.api;
        // SAFETY: the session's handles are valid, and the buffer's bytes are copied before it is freed.
        unsafe {
            let mut buffer = ptr::null_mut();
            api.check(|message| (api.emit)(self.machine, self.module, OBJECT_FILE, message, &mut buffer))?;
            let bytes = slice::from_raw_parts((api.buffer_start)(buffer), (api.buffer_size)(buffer)).to_vec();
            (api.dispose_buffer)(buffer);
            Ok(bytes)
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: nothing uses the handles after this. The context frees its module.
        unsafe {
            (self.api.dispose_context)(self.context);
            (self.api.dispose_machine)(self.machine);
        }
    }
}
